/** Measures a real router process that holds thousands of streams. */
@NullMarked
package dev.baton.bench.streams;

import org.jspecify.annotations.NullMarked;
