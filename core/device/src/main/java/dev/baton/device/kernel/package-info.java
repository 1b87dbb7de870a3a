/** Kernels that any GPU runs on behalf of its device. */
@NullMarked
package dev.baton.device.kernel;

import org.jspecify.annotations.NullMarked;
