/** The decode node's side of a hand-off. */
@NullMarked
package dev.baton.handoff.pull;

import org.jspecify.annotations.NullMarked;
