/**
 * A mixture of experts on a GPU, from routing to the sum. The kernels are this package's resources.
 */
@NullMarked
package dev.baton.engine.gpu.experts;

import org.jspecify.annotations.NullMarked;
