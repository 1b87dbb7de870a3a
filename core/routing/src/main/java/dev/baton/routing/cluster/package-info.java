/** Which nodes a router knows, and which of them it may use. */
@NullMarked
package dev.baton.routing.cluster;

import org.jspecify.annotations.NullMarked;
