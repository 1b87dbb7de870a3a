/** What routers and nodes say alike to Prometheus, and how to read that back. */
@NullMarked
package dev.baton.protocol.metrics;

import org.jspecify.annotations.NullMarked;
