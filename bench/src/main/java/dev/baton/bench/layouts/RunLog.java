package dev.baton.bench.layouts;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.baton.bench.plan.Layout;
import dev.baton.bench.plan.Simulator;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The runs that have ended, a line each, so that a comparison that was stopped can go on. Any
 * number of threads may use it.
 */
public final class RunLog {
  public static final RunLog NONE = new RunLog(null, List.of());

  /** Requests a second at which a run takes all of either public trace. */
  private static final double HIGH_RATE = 256;

  private static final String PASSES = "passes";
  private static final String MISSES = "misses";

  private final @Nullable Path file;
  private final Set<String> earlier;

  private RunLog(@Nullable Path file, List<String> earlier) {
    this.file = file;
    this.earlier = Set.copyOf(earlier);
  }

  /** Forgets what the file holds. */
  public static RunLog start(Path file) throws IOException {
    return new RunLog(Files.writeString(file, ""), List.of());
  }

  /** Goes on from what the file holds, if it exists. */
  public static RunLog resume(Path file) throws IOException {
    return new RunLog(file, Files.exists(file) ? Files.readAllLines(file) : List.of());
  }

  /** {@link Simulator#passes}, which is not asked about a run that an earlier command has made. */
  BiPredicate<Layout, Double> passes(String row, Simulator simulator) {
    int inputs = digest(simulator);
    return (layout, rate) -> {
      String run = "%s\t%08x\t%s\t%s\t".formatted(row, inputs, layout.describe(), rate);
      if (earlier.contains(run + PASSES) || earlier.contains(run + MISSES)) {
        return earlier.contains(run + PASSES);
      }
      boolean passes = simulator.passes(layout, rate);
      append(run + (passes ? PASSES : MISSES));
      return passes;
    };
  }

  /** So that runs with other step times, links, limits or traces are not taken for these. */
  private static int digest(Simulator simulator) {
    return Objects.hash(
        Wire.JSON.writeValueAsString(simulator.node()),
        simulator.linkGbPerSecond(),
        simulator.limits(),
        simulator.load().apply(HIGH_RATE));
  }

  private synchronized void append(String line) {
    try {
      if (file != null) {
        Files.writeString(file, line + "\n", CREATE, APPEND);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
