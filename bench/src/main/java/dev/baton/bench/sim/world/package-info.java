/** Simulated time, processes, threads and connections. */
@NullMarked
package dev.baton.bench.sim.world;

import org.jspecify.annotations.NullMarked;
