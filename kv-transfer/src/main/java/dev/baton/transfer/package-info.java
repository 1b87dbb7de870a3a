/** Moves byte ranges from another process's memory into this one's. It knows nothing of tokens. */
@NullMarked
package dev.baton.transfer;

import org.jspecify.annotations.NullMarked;
