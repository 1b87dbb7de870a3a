/** Timelines as OpenTelemetry traces. */
@NullMarked
package dev.baton.router.tracing;

import org.jspecify.annotations.NullMarked;
