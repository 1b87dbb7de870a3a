package dev.baton.engine.gpu.experts;

/**
 * The addresses of what the kernels hand to each other. Each part is written before it is read, so
 * nothing lasts from one call to the next. A pair is a row and one of its choices.
 *
 * @param progress the next ticket of Hopper's products, and a count for each tile
 * @param counts how many pairs chose each expert
 * @param logits f32 [rows][experts]
 * @param choices each pair's expert and weight
 * @param members [experts][rows], the pairs that chose each expert
 * @param activations [pairs][intermediate]
 * @param outputs [pairs][hidden]
 */
record ExpertScratch(
    long progress,
    long counts,
    long logits,
    long choices,
    long members,
    long activations,
    long outputs,
    long end) {
  /** The size of a count, and the alignment of each part. */
  private static final long LINE = 128;

  static ExpertScratch at(long start, ExpertShape shape, int rows) {
    long pairs = (long) rows * shape.topK();
    long counts = after(start, (1L + Tuning.HOPPER.maxTiles(shape, rows)) * Integer.BYTES);
    long logits = after(counts, shape.experts() * LINE);
    long choices = after(logits, (long) rows * shape.experts() * Float.BYTES);
    long members = after(choices, pairs * (Integer.BYTES + Float.BYTES));
    long activations = after(members, (long) rows * shape.experts() * Integer.BYTES);
    long outputs = after(activations, pairs * shape.intermediate() * Short.BYTES);
    long end = after(outputs, pairs * shape.hidden() * Short.BYTES);
    return new ExpertScratch(start, counts, logits, choices, members, activations, outputs, end);
  }

  private static long after(long address, long bytes) {
    return address + Math.ceilDiv(bytes, LINE) * LINE;
  }
}
