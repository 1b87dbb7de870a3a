package dev.baton.engine.gpu;

import static dev.baton.engine.gpu.PanelMap.PANEL_ROW_BYTES;
import static dev.baton.engine.gpu.PanelMap.PANEL_TERMS;
import static java.util.Objects.requireNonNull;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Precision;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queues the kernels of products/few_rows.cu. */
final class FewRowProducts {
  static final int MAX_ROWS = 64;

  private static final int THREADS = 160;

  /** Nearly all that a multiprocessor has: the more weights are on their way, the faster. */
  private static final int RING_BYTES = 216 << 10;

  /** With room to align the ring, and for what a product reads beyond its last slot. */
  private static final int SHARED_BYTES = RING_BYTES + (8 << 10);

  private static final int MAX_SLOTS = 32;

  /** The rows of the weights that a group takes at a time, and the panels in a slot of its ring. */
  private record Tile(int rows, int panels) {}

  private static final List<Tile> TILES =
      IntStream.of(16, 32, 48, 64)
          .boxed()
          .flatMap(rows -> List.of(new Tile(rows, 2), new Tile(rows, 4)).stream())
          .toList();

  private final Map<Tile, Kernel> kernels;
  private final int processors;

  FewRowProducts(Program program, int processors) {
    this.processors = processors;
    kernels =
        TILES.stream()
            .collect(
                Collectors.toMap(
                    tile -> tile,
                    tile ->
                        program
                            .kernel(
                                "few_rows_%d_%d".formatted(tile.rows(), tile.panels()),
                                SHARED_BYTES)
                            .overlapping()));
  }

  static String source(Precision precision) {
    return "#define MAX_SLOTS %d\n".formatted(MAX_SLOTS)
        + KernelSource.prelude(precision, true)
        + KernelFiles.read(
            "activation.cu",
            "hopper.cu",
            "wgmma.cu",
            "panel_map.cu",
            "products/results.cu",
            "products/few_rows.cu")
        + TILES.stream()
            .map(tile -> "FEW_ROWS(%d, %d)\n".formatted(tile.rows(), tile.panels()))
            .collect(Collectors.joining());
  }

  static boolean takes(Gemm gemm, int rows) {
    return rows <= MAX_ROWS && gemm.weights().inputs() % PANEL_TERMS == 0 && gemm.width() % 2 == 0;
  }

  void queue(Stream stream, Gemm gemm, int rows) {
    Tile tile = tileFor(gemm, rows);
    int inputs = gemm.weights().inputs();
    int inputRows = Math.ceilDiv(rows, 8) * 8;
    int slotBytes = tile.panels() * (inputRows + tile.rows()) * PANEL_ROW_BYTES;
    requireNonNull(kernels.get(tile))
        .launch(
            stream,
            new Grid(Math.ceilDiv(tiles(gemm, tile), turns(gemm, tile)), 1, THREADS),
            new PanelMap(gemm.input().address(), 1, rows, inputs).inBoxes(inputRows, tile.panels()),
            new PanelMap(gemm.weights().matrix().address(), gemm.parts(), gemm.width(), inputs)
                .inBoxes(tile.rows(), tile.panels()),
            inputs,
            Math.min(MAX_SLOTS, RING_BYTES / slotBytes),
            rows,
            gemm.width(),
            gemm.ending().code,
            gemm.scale(),
            gemm.output().address());
  }

  /**
   * The tile that leaves a group the least to load. The input, which comes from the L2 cache,
   * counts half, and a turn costs about 8 rows more. Any tile gives the same bits.
   */
  private Tile tileFor(Gemm gemm, int rows) {
    int panels = rows <= MAX_ROWS / 2 ? 4 : 2;
    return TILES.stream()
        .filter(tile -> tile.panels() == panels)
        .min(Comparator.comparingInt(tile -> turns(gemm, tile) * (tile.rows() + rows / 2 + 8)))
        .orElseThrow();
  }

  private int turns(Gemm gemm, Tile tile) {
    return Math.ceilDiv(tiles(gemm, tile), processors);
  }

  private static int tiles(Gemm gemm, Tile tile) {
    return Math.ceilDiv(gemm.weights().outputs(), tile.rows());
  }
}
