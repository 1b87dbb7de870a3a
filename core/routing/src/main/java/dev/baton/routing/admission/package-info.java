/** The queue in which requests wait while no node has room. */
@NullMarked
package dev.baton.routing.admission;

import org.jspecify.annotations.NullMarked;
