/** A node's role, and the orders with which routers change it. */
@NullMarked
package dev.baton.protocol.role;

import org.jspecify.annotations.NullMarked;
