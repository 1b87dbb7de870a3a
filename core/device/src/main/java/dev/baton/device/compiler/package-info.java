/** Turns kernels' source into machine code: once, and in a process whose crash harms nothing. */
@NullMarked
package dev.baton.device.compiler;

import org.jspecify.annotations.NullMarked;
