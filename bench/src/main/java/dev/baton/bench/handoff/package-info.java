/** Measures hand-offs as they happen on a newly started cluster. */
@NullMarked
package dev.baton.bench.handoff;

import org.jspecify.annotations.NullMarked;
