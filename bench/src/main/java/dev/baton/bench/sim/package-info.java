/** Runs a cluster's real logic on one thread, over a simulated clock, network and model. */
@NullMarked
package dev.baton.bench.sim;

import org.jspecify.annotations.NullMarked;
