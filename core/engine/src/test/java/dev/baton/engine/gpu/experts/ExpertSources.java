package dev.baton.engine.gpu.experts;

/** For the test that holds every kernel to the vendors' compilers. */
public final class ExpertSources {
  private ExpertSources() {}

  public static String of(String tuning, ExpertShape shape) {
    return Tuning.valueOf(tuning).source(shape);
  }
}
