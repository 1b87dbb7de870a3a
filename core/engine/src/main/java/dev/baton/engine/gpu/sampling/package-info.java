/**
 * Adjusts logits, picks tokens and reports log-probabilities on a GPU. The kernels are resources of
 * this package.
 */
@NullMarked
package dev.baton.engine.gpu.sampling;

import org.jspecify.annotations.NullMarked;
