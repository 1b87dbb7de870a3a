package dev.baton.engine.gpu;

import dev.baton.device.Product;
import dev.baton.engine.gpu.Projection.Gemm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Work that is recorded once, and queued for every batch. */
final class Steps {
  private static final int RUNGS_TO_DOUBLE = 128;

  /** A ladder's time grows with its top, and beside a longer pass a kernel's load is short. */
  private static final int TOP_RUNG = 8192;

  /** It may only queue, as a graph can. */
  interface Step {
    void queue(Launcher on, Batch batch);
  }

  private final List<Step> steps = new ArrayList<>();

  /** One product of each shape, by its shape for one row. */
  private final Map<Product, Gemm> products = new LinkedHashMap<>();

  /** The later steps write no cache. */
  private int storing;

  void add(Step step) {
    steps.add(step);
  }

  void addStore(Step step) {
    add(step);
    storing = steps.size();
  }

  /** Has {@link #rehearse} run the product, unless it has one of this shape. */
  void rehearses(Product shape, Gemm gemm) {
    products.putIfAbsent(shape, gemm);
  }

  void queue(Launcher on, Batch batch) {
    steps.forEach(step -> step.queue(on, batch));
  }

  /** Only as far as the cache needs. */
  void queueStores(Launcher on, Batch batch) {
    steps.subList(0, storing).forEach(step -> step.queue(on, batch));
  }

  /**
   * The matrix library chooses a kernel by the number of rows and loads it at its first use. This
   * has it do so for a ladder of sizes, on whatever the scratch holds.
   */
  void rehearse(Launcher on, int maxRows) {
    int top = Math.min(maxRows, TOP_RUNG);
    for (int rows = 1;
        rows <= top;
        rows += Math.max(1, Integer.highestOneBit(rows) / RUNGS_TO_DOUBLE)) {
      for (Gemm gemm : products.values()) {
        gemm.queue(on, rows);
      }
    }
  }
}
