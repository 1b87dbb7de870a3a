/** Keeps a cluster of real processes under load and under fire, and judges what is left. */
@NullMarked
package dev.baton.bench.soak;

import org.jspecify.annotations.NullMarked;
