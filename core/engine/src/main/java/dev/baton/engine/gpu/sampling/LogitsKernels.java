package dev.baton.engine.gpu.sampling;

import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.KernelFiles;
import dev.baton.protocol.Generation;

/** Queues the kernels of logits.cu and logprobs.cu, which are the same on every GPU. */
public final class LogitsKernels implements AutoCloseable {
  private static final int TILE = 2048;
  private static final int THREADS = 256;

  private final Stream stream;
  private final int vocabulary;
  private final Program program;
  private final Kernel clear;
  private final Kernel count;
  private final Kernel process;
  private final Kernel logSoftmax;

  public LogitsKernels(Gpu gpu, Stream stream, int vocabulary) {
    this.stream = stream;
    this.vocabulary = vocabulary;
    program = gpu.compile(source());
    clear = program.kernel("clear_counts");
    count = program.kernel("count_tokens");
    process = program.kernel("process_logits");
    logSoftmax = program.kernel("log_softmax");
  }

  static String source() {
    return "constexpr int TILE = %s, TILE_THREADS = %s, MAX_ALTERNATIVES = %s;\n"
            .formatted(TILE, THREADS, Generation.MAX_TOP_LOGPROBS)
        + KernelFiles.read("sampling/scans.cu", "sampling/logits.cu", "sampling/logprobs.cu");
  }

  public void clearCounts(long row) {
    clear.launch(stream, new Grid(Math.ceilDiv(vocabulary, THREADS), 1, THREADS), row, vocabulary);
  }

  public void countTokens(long occurrences, int length, long counts) {
    Grid grid = new Grid(Math.ceilDiv(length, THREADS), 1, THREADS);
    count.launch(stream, grid, occurrences, length, counts, vocabulary);
  }

  public void process(long rules, int rows) {
    process.launch(
        stream, new Grid(Math.ceilDiv(vocabulary, TILE), rows, THREADS), rules, vocabulary);
  }

  public void logSoftmax(long requests, int rows, long reports) {
    Grid grid = new Grid(rows, 1, Sampler.threads(vocabulary));
    logSoftmax.launch(stream, grid, requests, vocabulary, reports);
  }

  @Override
  public void close() {
    program.close();
  }
}
