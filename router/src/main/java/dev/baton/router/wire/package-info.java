/**
 * HTTP to foreign workers, directly on Netty. A worker's connection is on the event loop of the
 * client that it serves, so nothing here is shared between threads.
 */
@NullMarked
package dev.baton.router.wire;

import org.jspecify.annotations.NullMarked;
