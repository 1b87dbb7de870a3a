/** A node's control messages as HTTP bodies and streams, for the routes of both roles. */
@NullMarked
package dev.baton.rpc;

import org.jspecify.annotations.NullMarked;
