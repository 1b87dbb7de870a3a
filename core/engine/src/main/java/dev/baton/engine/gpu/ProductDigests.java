package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Runs products on made-up rows and the real weights, so that their bits can be compared. */
final class ProductDigests implements AutoCloseable {
  private static final int THREADS = 256;

  private final Stream stream;
  private final Kernel makeUp;
  private final Kernel digest;
  private final Buffer digests;

  /** {@code program} has the kernels of products/digest.cu. */
  ProductDigests(Gpu gpu, Program program, Stream stream, int maxRows) {
    this.stream = stream;
    makeUp = program.kernel("make_up_rows");
    digest = program.kernel("digest_rows");
    digests = gpu.allocate((long) maxRows * Integer.BYTES);
  }

  /**
   * One for each row of the output. It overwrites the input and the output.
   *
   * @param product queues the {@code gemm} for so many rows
   */
  List<Integer> of(Gemm gemm, int rows, Runnable product) {
    Grid grid = new Grid(rows, 1, THREADS);
    int halves = gemm.width() * gemm.product(rows).result().bytes() / Short.BYTES;
    makeUp.launch(stream, grid, gemm.input().address(), gemm.weights().inputs());
    makeUp.launch(stream, grid, gemm.output().address(), halves);
    product.run();
    digest.launch(stream, grid, gemm.output().address(), halves, digests.address());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_INT, rows);
      stream.download(digests, 0, result);
      stream.synchronize();
      return Arrays.stream(result.toArray(JAVA_INT)).boxed().toList();
    }
  }

  @Override
  public void close() {
    digests.close();
  }
}
