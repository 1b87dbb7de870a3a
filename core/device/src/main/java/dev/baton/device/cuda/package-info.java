/** NVIDIA GPUs, through the driver API, NVRTC and cuBLASLt. */
@NullMarked
package dev.baton.device.cuda;

import org.jspecify.annotations.NullMarked;
