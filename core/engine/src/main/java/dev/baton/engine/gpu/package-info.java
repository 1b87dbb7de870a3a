/**
 * The forward pass on a GPU: the vendor's matrix products, and Baton's own kernels for the rest.
 */
@NullMarked
package dev.baton.engine.gpu;

import org.jspecify.annotations.NullMarked;
