package dev.baton.cli.process;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Chooses a collector for a JVM that streams tokens. At a GPU's rates the serial one stops every
 * stream for 5 to 10 ms about once a second, which is half of a usual gap limit.
 */
public final class GarbageCollector {
  /** Every JVM's, unless it is replaced. With it, a process's memory shows what it really keeps. */
  public static final String SERIAL = "-XX:+UseSerialGC";

  private static final String NOT_SERIAL = "-XX:-UseSerialGC";

  /** With fewer, a concurrent collector would take its core from the engine. */
  private static final int MIN_CORES = 4;

  /** Unlike ZGC it keeps compressed pointers, so a heap holds as much as with the serial one. */
  private static final List<String> SHENANDOAH =
      List.of(NOT_SERIAL, "-XX:+UseShenandoahGC", "-XX:ParallelGCThreads=4", "-XX:ConcGCThreads=2");

  private static final Pattern CHOICE = Pattern.compile("-XX:\\+Use(G1|Parallel|Shenandoah|Z)GC");

  private GarbageCollector() {}

  /** What replaces the serial collector. One that the given options name wins. */
  static List<String> concurrent(int cores, List<String> given) {
    if (given.contains(SERIAL)) {
      return List.of();
    }
    if (given.stream().anyMatch(CHOICE.asMatchPredicate())) {
      return List.of(NOT_SERIAL);
    }
    return cores >= MIN_CORES && hasShenandoah() ? SHENANDOAH : List.of();
  }

  /** Oracle's builds leave it out. */
  private static boolean hasShenandoah() {
    try {
      var _ =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
              .getVMOption("ShenandoahGCMode");
      return true;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
