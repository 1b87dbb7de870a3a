package dev.baton.engine.gpu.sampling;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.KernelFiles;

/**
 * Two launches. The first spreads each row over many groups, and leaves the greatest logit and the
 * weight of each run of ids. The second goes by those, and reads only the runs that matter.
 */
final class TunedSampler implements Sampler {
  /** The lanes that read a run, as in runs.cu. */
  private static final int TEAM = 8;

  /** The logits in a load of 16 bytes. */
  private static final int PACK = 4;

  private static final int SUMMARY_BYTES = 8;
  private static final int SUMMARY_THREADS = 256;

  private final int vocabulary;
  private final int runs;
  private final Program program;
  private final Kernel summarize;
  private final Kernel pick;
  private final Buffer summaries;

  TunedSampler(Gpu gpu, int vocabulary, int maxRows) {
    this.vocabulary = vocabulary;
    runs = Sampler.threads(vocabulary);
    program = gpu.compile(source(vocabulary));
    try {
      summarize = program.kernel("summarize");
      pick = program.kernel("pick");
      summaries = gpu.allocate((long) maxRows * runs * SUMMARY_BYTES);
    } catch (DeviceException e) {
      program.close();
      throw e;
    }
  }

  /** Rows are aligned for whole packs only if the vocabulary is a multiple of one. */
  static String source(int vocabulary) {
    int runs = Sampler.threads(vocabulary);
    int run = Math.ceilDiv(vocabulary, runs * TEAM * PACK) * TEAM * PACK;
    return "constexpr int RUNS = "
        + runs
        + ", RUN = "
        + run
        + ", PACK = "
        + (vocabulary % PACK == 0 ? PACK : 1)
        + ";\n"
        + KernelFiles.read(
            "sampling/scans.cu", "sampling/runs.cu", "sampling/floors.cu", "sampling/sampling.cu");
  }

  @Override
  public void queue(Stream stream, long draws, long logits, long picks, int rows) {
    Grid teams = new Grid(runs * TEAM / SUMMARY_THREADS, rows, SUMMARY_THREADS);
    summarize.launch(stream, teams, draws, logits, vocabulary, summaries.address());
    pick.launch(
        stream, new Grid(rows, 1, runs), draws, logits, vocabulary, summaries.address(), picks);
  }

  @Override
  public void close() {
    try (program) {
      summaries.close();
    }
  }
}
