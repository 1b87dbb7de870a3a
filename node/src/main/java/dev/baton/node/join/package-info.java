/** How a node joins its routers, and leaves them. */
@NullMarked
package dev.baton.node.join;

import org.jspecify.annotations.NullMarked;
