package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Slab.Span;
import org.jspecify.annotations.Nullable;

/**
 * An operator's result: one 16-bit row for each position of a batch.
 *
 * @param bias what the kernel that reads the rows has yet to add to each
 */
record GpuRows(Span span, int width, @Nullable Span bias) {}
