package dev.baton.engine.gpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a stage's dense products, so that a row gets the same bits in any batch. The library's
 * algorithm for many rows defines those bits. Its other algorithms, and {@link FewRowProducts} on
 * Hopper, are faster for fewer rows and are used where they give the same.
 */
final class Products {
  private static final Logger LOG = LoggerFactory.getLogger(Products.class);

  private static final int LEAST_RUNG_GAP = 8;
  private static final int RUNGS_TO_DOUBLE = 32;

  /** A ladder's time grows with its top, and beyond this one algorithm suits all sizes. */
  private static final int TOP_RUNG = 8192;

  private final Multiplier library;
  private @Nullable FewRowProducts fewRows;
  private @Nullable String fallback;

  Products(Gpu gpu, Precision precision, Resources owned) {
    library = owned.add(gpu.newMultiplier());
    if (gpu.takesTunedKernels() && gpu.isHopper()) {
      try {
        fewRows =
            new FewRowProducts(
                owned.add(gpu.compile(FewRowProducts.source(precision))), gpu.processors());
      } catch (DeviceException e) {
        fallBack("does not compile: " + e.getMessage());
      }
    }
  }

  /** The sizes of batch that get an algorithm of their own. */
  static IntStream rungs(int maxRows) {
    int top = Math.min(maxRows, TOP_RUNG);
    IntStream below =
        IntStream.iterate(
            LEAST_RUNG_GAP,
            rows -> rows < top,
            rows -> rows + Math.max(LEAST_RUNG_GAP, Integer.highestOneBit(rows) / RUNGS_TO_DOUBLE));
    return IntStream.concat(below, IntStream.of(top));
  }

  Multiplier library() {
    return library;
  }

  /** Why {@link FewRowProducts} was tried and is not used, or why bits depend on the batch. */
  @Nullable String fallback() {
    return fallback;
  }

  void queue(Launcher on, Gemm gemm, int rows) {
    if (takesFew(gemm, rows)) {
      requireNonNull(fewRows).queue(on.stream(), gemm, rows);
    } else {
      gemm.queueWithLibrary(on, rows);
    }
  }

  /** Chooses among the kernels for products of this kind, up to so many rows. */
  void choose(Launcher on, Gemm gemm, int maxRows, ProductDigests digests) {
    List<Integer> sizes = rungs(maxRows).boxed().toList().reversed();
    List<Integer> refused = new ArrayList<>();
    Set<Integer> tried = new LinkedHashSet<>();
    IntFunction<List<Integer>> ofLibrary =
        rows -> digests.of(gemm, rows, () -> gemm.queueWithLibrary(on, rows));
    for (int rows : sizes) {
      Supplier<List<Integer>> outcome =
          () -> {
            tried.add(rows);
            return ofLibrary.apply(rows);
          };
      if (!library.specialize(gemm.product(rows), outcome)) {
        refused.add(rows);
      }
      if (takesFew(gemm, rows)
          && !digests.of(gemm, rows, () -> queue(on, gemm, rows)).equals(outcome.get())) {
        fallBack("gives other bits than the library for " + gemm.product(rows));
      }
    }
    if (!tried.isEmpty()) {
      compareSizes(gemm, tried, ofLibrary, ofLibrary.apply(sizes.getFirst()));
    }
    if (!refused.isEmpty()) {
      LOG.info(
          "Products of {} inputs and {} outputs take slower algorithms for {} rows, since the usual ones give other bits",
          gemm.weights().inputs(),
          gemm.weights().outputs(),
          refused);
    }
  }

  /** A made-up row is the same in every batch, so each size must give the start of the largest. */
  private void compareSizes(
      Gemm gemm, Set<Integer> sizes, IntFunction<List<Integer>> ofLibrary, List<Integer> largest) {
    for (int rows : sizes) {
      if (!ofLibrary.apply(rows).equals(largest.subList(0, rows))) {
        fallback =
            "The matrix library gives other bits for %s than for %d rows"
                .formatted(gemm.product(rows), largest.size());
        LOG.warn(
            "Answers will depend on their batch; another release of CUDA may cure this. {}",
            fallback);
        return;
      }
    }
  }

  private boolean takesFew(Gemm gemm, int rows) {
    return fewRows != null && FewRowProducts.takes(gemm, rows);
  }

  private void fallBack(String why) {
    fewRows = null;
    fallback = "The kernel for products of a few rows " + why;
    LOG.warn("Using slower kernels; another release of NVRTC may cure this. {}", fallback);
  }
}
