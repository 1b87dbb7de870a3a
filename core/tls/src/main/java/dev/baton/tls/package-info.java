/** Mutual TLS between processes that share a secret, with no certificate to hand out. */
@NullMarked
package dev.baton.tls;

import org.jspecify.annotations.NullMarked;
