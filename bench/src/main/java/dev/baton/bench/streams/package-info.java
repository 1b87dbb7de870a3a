/** Measures a real router process: with thousands of streams, and with costly requests. */
@NullMarked
package dev.baton.bench.streams;

import org.jspecify.annotations.NullMarked;
