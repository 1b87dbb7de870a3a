/** What a decode node and a prefill node say to each other. The router hears none of it. */
@NullMarked
package dev.baton.protocol.lease;

import org.jspecify.annotations.NullMarked;
