/** What the router reports to Prometheus and to probes. */
@NullMarked
package dev.baton.router.metrics;

import org.jspecify.annotations.NullMarked;
