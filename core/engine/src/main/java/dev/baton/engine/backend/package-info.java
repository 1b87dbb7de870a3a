/** What the scheduler asks of a forward pass, whichever device runs it. */
@NullMarked
package dev.baton.engine.backend;

import org.jspecify.annotations.NullMarked;
