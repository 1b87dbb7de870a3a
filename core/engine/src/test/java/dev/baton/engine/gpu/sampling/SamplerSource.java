package dev.baton.engine.gpu.sampling;

/** For the tests that hold every kernel to the vendors' compilers. */
public final class SamplerSource {
  private SamplerSource() {}

  /** In a namespace, so that it can follow other kernels' source and share their compiler's run. */
  public static String of(int vocabulary, boolean tuned) {
    return "namespace sampling {\n%s}\nnamespace logits {\n%s}\n"
        .formatted(
            tuned ? TunedSampler.source(vocabulary) : PortableSampler.source(),
            LogitsKernels.source());
  }
}
