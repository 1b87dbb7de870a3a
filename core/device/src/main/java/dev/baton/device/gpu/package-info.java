/** NVIDIA's and AMD's GPUs. Their drivers are so alike that one set of classes serves both. */
@NullMarked
package dev.baton.device.gpu;

import org.jspecify.annotations.NullMarked;
