/** Compares replicas, every split and a cluster that chooses its own roles, in the simulation. */
@NullMarked
package dev.baton.bench.layouts;

import org.jspecify.annotations.NullMarked;
