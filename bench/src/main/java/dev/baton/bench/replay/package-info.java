/** Compares ways to place requests, on a trace and a simulated cluster. */
@NullMarked
package dev.baton.bench.replay;

import org.jspecify.annotations.NullMarked;
