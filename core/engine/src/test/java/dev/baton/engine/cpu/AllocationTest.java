package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.model.Weights;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AllocationTest {
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  /** The samples of two ids, with the largest headers that a JVM gives them. */
  private static final long RESULT_BYTES = 96;

  /**
   * Vectors are objects until the JIT has compiled every kernel. A fresh JVM with one thread, which
   * waits for each compilation, does that alike on every run, and at AVX2 on every x86 processor.
   */
  @Test
  void aPassAllocatesNothingButItsResult() throws Exception {
    String bytes =
        OtherJvm.lastLineOf(
            Passes.class,
            "-Xbatch",
            "-XX:+UseSerialGC",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:UseAVX=2",
            "-XX:CompileCommand=CompileThresholdScaling,dev.baton.engine.cpu.*::*,0.1");

    assertThat(Long.parseLong(bytes)).isLessThanOrEqualTo(RESULT_BYTES);
  }

  /** The least of several tries, since the first steps load classes. */
  @Test
  void sharingAStepBetweenThreadsAllocatesNothing() {
    try (Workers workers = new Workers(2)) {
      long[] threads = new long[2];
      Phaser both = new Phaser(2);
      workers.run(
          2,
          (_, worker) -> {
            threads[worker] = Thread.currentThread().threadId();
            both.arriveAndAwaitAdvance();
          });
      Workers.Task idle = (_, _) -> {};
      long least = Long.MAX_VALUE;
      for (int trial = 0; trial < 20; trial++) {
        long helper = THREADS.getThreadAllocatedBytes(threads[1]);
        long own = THREADS.getCurrentThreadAllocatedBytes();
        for (int step = 0; step < 100; step++) {
          workers.run(8, idle);
        }
        own = THREADS.getCurrentThreadAllocatedBytes() - own;
        least = Math.min(least, own + THREADS.getThreadAllocatedBytes(threads[1]) - helper);
      }
      assertThat(least).isZero();
    }
  }

  /** Prints what the leanest pass allocated. */
  static final class Passes {
    private static final int VOCABULARY = 130;
    private static final int MAX_PASSES = 10_000;

    private Passes() {}

    public static void main(String[] args) {
      int[] tokens = IntStream.range(0, 256).map(i -> i % VOCABULARY).toArray();
      List<Slice> batch =
          List.of(
              new Slice(tokens, 0, 1, new int[] {0}, new SamplingParams(1, 50, 0.9f, 0.5)),
              new Slice(tokens, 0, Round.MAX_ROWS + 2, new int[] {1, 2, 3}, SamplingParams.GREEDY));
      BackendSettings settings = new BackendSettings(64, 4, 1, 256, 2, 256, 1);
      try (Weights weights = RandomModel.of(64, 128, 32, VOCABULARY);
          Backend backend = RandomModel.open(weights, new HostDevice(), settings)) {
        long least = Long.MAX_VALUE;
        for (int pass = 0; pass < MAX_PASSES && least > RESULT_BYTES; pass++) {
          long before = THREADS.getCurrentThreadAllocatedBytes();
          backend.run(batch);
          least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        System.out.println(least);
      }
    }
  }
}
