/** Chooses the nodes for an attempt: filter, score, pick. */
@NullMarked
package dev.baton.routing.placement;

import org.jspecify.annotations.NullMarked;
