/**
 * How routers and nodes prove the cluster token to each other, and encrypt what they say. {@link
 * dev.baton.protocol.trust.ClientHandshake} and {@link dev.baton.protocol.trust.ServerHandshake}
 * are the two ends of a connection, and need Netty, which their users bring.
 */
@NullMarked
package dev.baton.protocol.trust;

import org.jspecify.annotations.NullMarked;
