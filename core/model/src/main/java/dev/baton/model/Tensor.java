package dev.baton.model;

import java.lang.foreign.MemorySegment;

/** A row-major matrix; a vector has one row. Its data is read-only and may be unaligned. */
public record Tensor(DType type, int rows, int columns, MemorySegment data) {}
