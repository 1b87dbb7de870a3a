/** Which blocks each node has cached, from the events that it publishes. */
@NullMarked
package dev.baton.routing.index;

import org.jspecify.annotations.NullMarked;
