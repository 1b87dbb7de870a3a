package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.Slice;
import dev.baton.model.DType;
import dev.baton.model.ModelConfig;
import dev.baton.model.Rope;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AllocationTest {
  private static final ModelConfig SHAPE =
      new ModelConfig("llama", 2, 64, 128, 3, 1, 32, 130, 256, 1e-5f, new Rope.Default(1e4));
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private static final int PASSES = 20;

  /** An array of two ids, with the largest header that a JVM gives it. */
  private static final long RESULT_BYTES = 32;

  /** Vectors are objects until the JIT has compiled every kernel, so it waits for that. */
  @Test
  void aPassAllocatesNothingButItsResult() {
    int[] tokens = IntStream.range(0, 256).map(i -> i % SHAPE.vocabSize()).toArray();
    List<Slice> batch =
        List.of(
            new Slice(tokens, 0, 1, new int[] {0}, new Draw(1, 50, 0.9f, 0.5)),
            new Slice(tokens, 0, Round.MAX_ROWS + 2, new int[] {1, 2, 3}, Draw.GREEDY));
    BackendSettings settings = new BackendSettings(64, 4, 1, 256, 2, 256, 2);
    WarmUp.once(DType.BF16, new HostDevice());
    try (Arena arena = Arena.ofShared();
        Backend backend =
            new CpuBackend(
                RandomNetwork.of(SHAPE, DType.BF16, arena), new HostDevice(), settings)) {
      long[] workers = workerIds();
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(() ->
              assertThat(allocatedBy(workers, backend, batch))
                  .isLessThanOrEqualTo(PASSES * RESULT_BYTES));
    }
  }

  private static long allocatedBy(long[] workers, Backend backend, List<Slice> batch) {
    long others = allocated(workers);
    long own = THREADS.getCurrentThreadAllocatedBytes();
    for (int pass = 0; pass < PASSES; pass++) {
      backend.run(batch);
    }
    return THREADS.getCurrentThreadAllocatedBytes() - own + allocated(workers) - others;
  }

  private static long allocated(long[] threads) {
    return LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum();
  }

  private static long[] workerIds() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("baton-cpu-"))
        .mapToLong(Thread::threadId)
        .toArray();
  }
}
