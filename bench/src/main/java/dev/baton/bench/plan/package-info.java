/** Sizes a cluster for a load, by running that load in the simulation on measured step times. */
@NullMarked
package dev.baton.bench.plan;

import org.jspecify.annotations.NullMarked;
