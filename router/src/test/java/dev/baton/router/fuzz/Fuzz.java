package dev.baton.router.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.assertj.core.api.ThrowingConsumer;

/**
 * Feeds a parser damaged input, which it must accept or refuse in its own way, in bounded memory. A
 * hang meets the test's time limit. {@code -Dbaton.fuzz.scale=100} runs a hundred times as long.
 */
public final class Fuzz {
  private static final int SCALE = Integer.getInteger("baton.fuzz.scale", 1);

  /** For an input of a few kilobytes. It counts garbage and the loading of classes too. */
  private static final long MAX_ALLOCATED_BYTES = 128L << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Fuzz() {}

  public static void run(
      int rounds,
      Function<Mutator, byte[]> damage,
      ThrowingConsumer<byte[]> parser,
      Class<? extends Throwable> refusal) {
    Mutator mutator = new Mutator(1);
    Map<String, String> findings = new TreeMap<>();
    int refused = 0;
    for (int round = 0; round < rounds * SCALE; round++) {
      byte[] input = damage.apply(mutator);
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        parser.acceptThrows(input);
      } catch (Throwable thrown) {
        if (refusal.isInstance(thrown)) {
          refused++;
        } else {
          findings.putIfAbsent(origin(thrown), thrown + " on " + Mutator.excerpt(input));
        }
      }
      if (THREADS.getCurrentThreadAllocatedBytes() - before > MAX_ALLOCATED_BYTES) {
        findings.putIfAbsent("runaway allocation", Mutator.excerpt(input));
      }
    }
    assertThat(findings).isEmpty();
    assertThat(refused).as("inputs refused, of all").isStrictlyBetween(0, rounds * SCALE);
  }

  private static String origin(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getClassName().startsWith("dev.baton.")) {
        return frame.toString();
      }
    }
    return thrown.getClass().getName();
  }
}
