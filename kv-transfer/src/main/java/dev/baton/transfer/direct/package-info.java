/**
 * The direct path: one-sided zero-copy reads by UCX, all on the one thread that owns its worker.
 */
@NullMarked
package dev.baton.transfer.direct;

import org.jspecify.annotations.NullMarked;
