/**
 * Passes a request to foreign workers and their answer back. Each request stays on the event loop
 * of its client's connection, and nothing here is used from any other thread.
 */
@NullMarked
package dev.baton.router.relay;

import org.jspecify.annotations.NullMarked;
