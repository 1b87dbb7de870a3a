/** Everything that a router decides. Its caller brings the clock and does the I/O. */
@NullMarked
package dev.baton.routing;

import org.jspecify.annotations.NullMarked;
