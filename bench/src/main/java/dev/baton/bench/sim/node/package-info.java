/** A simulated node: the real engine and hand-off, over a fake model and transfer layer. */
@NullMarked
package dev.baton.bench.sim.node;

import org.jspecify.annotations.NullMarked;
