/** The router's end of the control protocol, and its watch on every node. */
@NullMarked
package dev.baton.router.nodes;

import org.jspecify.annotations.NullMarked;
