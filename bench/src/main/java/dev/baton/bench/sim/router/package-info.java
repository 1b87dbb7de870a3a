/** A simulated router: the real routing logic, with the I/O that the router does around it. */
@NullMarked
package dev.baton.bench.sim.router;

import org.jspecify.annotations.NullMarked;
