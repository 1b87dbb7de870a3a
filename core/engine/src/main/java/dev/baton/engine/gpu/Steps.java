package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Slab.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Work that is recorded once, and queued for every batch. */
final class Steps {
  /** It may only queue, as a graph can. */
  interface Step {
    void queue(Launcher on, Batch batch);
  }

  private final List<Step> steps = new ArrayList<>();

  private final Map<Gemm.Kind, Gemm> products = new LinkedHashMap<>();

  /** The later steps write no cache. */
  private int storing;

  void add(Step step) {
    steps.add(step);
  }

  void addStore(Step step) {
    add(step);
    storing = steps.size();
  }

  void replace(Step old, Step step) {
    steps.set(steps.lastIndexOf(old), step);
  }

  void addProduct(Gemm gemm) {
    add(gemm);
    uses(gemm);
  }

  /** Notes a product that another step queues. */
  void uses(Gemm gemm) {
    products.putIfAbsent(gemm.kind(), gemm);
  }

  /** Takes back the latest step if it is a product with this output, for the caller to extend. */
  Optional<Gemm> takeProductInto(Span output) {
    if (!(steps.getLast() instanceof Gemm gemm && gemm.output().equals(output))) {
      return Optional.empty();
    }
    steps.removeLast();
    products.remove(gemm.kind(), gemm);
    return Optional.of(gemm);
  }

  void queue(Launcher on, Batch batch) {
    steps.forEach(step -> step.queue(on, batch));
  }

  /** Only as far as the cache needs. */
  void queueStores(Launcher on, Batch batch) {
    steps.subList(0, storing).forEach(step -> step.queue(on, batch));
  }

  /** One of each kind. */
  List<Gemm> products() {
    return List.copyOf(products.values());
  }

  /**
   * The matrix library loads a kernel at its first use. This has it do so for a ladder of sizes, on
   * whatever the scratch holds.
   */
  void rehearse(Launcher on, int maxRows) {
    Products.rungs(maxRows).forEach(rows -> products.values().forEach(it -> it.queue(on, rows)));
  }
}
