/** The prefill node's side of a hand-off. */
@NullMarked
package dev.baton.handoff.lend;

import org.jspecify.annotations.NullMarked;
