/** Benchmarks, each of which measures its baseline in the same run. */
@NullMarked
package dev.baton.bench;

import org.jspecify.annotations.NullMarked;
