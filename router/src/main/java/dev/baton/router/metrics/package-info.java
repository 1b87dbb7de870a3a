/** What the router reports to Prometheus. */
@NullMarked
package dev.baton.router.metrics;

import org.jspecify.annotations.NullMarked;
