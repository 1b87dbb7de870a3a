/** Whether a request kept its latency limits, judged as {@code bench serve} judges it. */
@NullMarked
package dev.baton.router.latency;

import org.jspecify.annotations.NullMarked;
