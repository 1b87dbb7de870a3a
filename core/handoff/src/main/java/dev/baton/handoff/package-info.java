/** Moves a prompt's KV from a prefill node's pool to a decode node's, under a lease. */
@NullMarked
package dev.baton.handoff;

import org.jspecify.annotations.NullMarked;
