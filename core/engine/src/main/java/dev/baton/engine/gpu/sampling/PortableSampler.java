package dev.baton.engine.gpu.sampling;

import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.KernelFiles;

/** The plain twin, for any GPU. */
final class PortableSampler implements Sampler {
  private final int vocabulary;

  private final Program program;
  private final Kernel sample;

  PortableSampler(Gpu gpu, int vocabulary) {
    this.vocabulary = vocabulary;

    program = gpu.compile(source());
    sample = program.kernel("sample");
  }

  static String source() {
    return KernelFiles.read("sampling/scans.cu", "sampling/sampling_portable.cu");
  }

  @Override
  public void queue(Stream stream, long draws, long logits, long picks, int rows) {
    sample.launch(
        stream, new Grid(rows, 1, Sampler.threads(vocabulary)), draws, logits, vocabulary, picks);
  }

  @Override
  public void close() {
    program.close();
  }
}
