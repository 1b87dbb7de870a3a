/** Finds and calls the GPU vendors' shared libraries. */
@NullMarked
package dev.baton.device.binding;

import org.jspecify.annotations.NullMarked;
