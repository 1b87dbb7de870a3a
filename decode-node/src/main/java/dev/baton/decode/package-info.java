/** Pulling over HTTP: a router's orders, and the calls and sockets to the lenders. */
@NullMarked
package dev.baton.decode;

import org.jspecify.annotations.NullMarked;
