/** The staged path: through the owner's ring, which a reader maps, reads one-sidedly or is sent. */
@NullMarked
package dev.baton.transfer.staged;

import org.jspecify.annotations.NullMarked;
