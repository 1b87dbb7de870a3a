package dev.baton.routing.layout;

import dev.baton.protocol.cost.StepTimes;
import dev.baton.routing.load.NextStep;
import java.util.ArrayList;
import java.util.List;

/**
 * Predicts how many times its traffic a layout could serve within the limits.
 *
 * <p>Each number of streams on a decode node leaves its steps some room for prompts. A layout's
 * headroom is that of the number at which answers and prompts run out of room together.
 */
final class Headroom {
  /** From one number of streams that is tried to the next. */
  private static final double STREAMS_STEP = 1.05;

  /** The standard deviations of its streams that a decode node keeps room for. */
  private static final double STREAM_DEVIATIONS = 1;

  /** The wait that must fit in the limit, in mean waits of such a queue. */
  private static final double QUEUE_WAITS = 1;

  /**
   * A decode node's work for each second, with so many streams.
   *
   * @param promptTokens 0 if it only decodes
   */
  private record Point(int streams, double outputTokens, double promptTokens) {}

  private final Workload load;
  private final int nodes;
  private final double ttftSeconds;
  private final double gapMillis;
  private final double prefillRate;
  private final List<Point> points = new ArrayList<>();
  private int mostStreams;

  /**
   * @param tolerance how many times the gap limit a step that only decodes may take
   */
  Headroom(Hardware hardware, Workload load, int nodes, double tolerance) {
    this.load = load;
    this.nodes = nodes;
    StepTimes times = hardware.decodeTimes();
    ttftSeconds = hardware.limits().ttftMillis(times, (int) load.longPrompt()) / 1e3;
    prefillRate = hardware.prefillTokensPerSecond(load.position());
    gapMillis = tolerance * hardware.limits().gapMillis(times);
    double gap = NextStep.USABLE_GAP * hardware.limits().gapMillis(times);
    int most = hardware.streamsThatFit(load.context());
    for (int streams = 1; streams <= most; streams = (int) Math.ceil(streams * STREAMS_STEP)) {
      long tokens = (long) streams * load.context();
      double step = times.stepMillis(streams, tokens);
      if (step > tolerance * gap) {
        break;
      }
      mostStreams = streams;
      points.add(new Point(streams, streams * 1e3 / step, 0));
      int rows = Math.max(1, hardware.maxRows() - streams);
      int chunk = times.bestChunk(streams, tokens, load.position(), rows, gap);
      if (chunk > 0) {
        double mixed = times.stepMillis(streams, tokens, chunk, load.position());
        points.add(new Point(streams, streams * 1e3 / mixed, chunk * 1e3 / mixed));
      }
    }
  }

  double gapMillis() {
    return gapMillis;
  }

  double of(int prefills) {
    int decodes = nodes - prefills;
    // The number of streams varies by chance, the less so the more nodes share them.
    double steady =
        Math.max(
            mostStreams / 2.0,
            mostStreams - STREAM_DEVIATIONS * Math.sqrt((double) mostStreams / decodes));
    double remote = usable(prefills, prefillRate, load.longPrompt());
    // With a prefill node for the long prompts, decode nodes get the shorter ones.
    double localPrompt = prefills == 0 ? load.longPrompt() : load.meanPrompt();
    double best = 0;
    for (Point point : points) {
      double answers = decodes * point.outputTokens() * Math.min(1, steady / point.streams());
      double prompts = remote + usable(decodes, point.promptTokens(), localPrompt);
      best = Math.max(best, Math.min(answers / load.outputTokens(), prompts / load.promptTokens()));
    }
    return best;
  }

  /** The prompt tokens a second that nodes can take before their queues outlast the limit. */
  private double usable(int count, double rate, double promptTokens) {
    double seconds = promptTokens / rate;
    double slack = count * (ttftSeconds - seconds);
    return slack > 0 ? count * rate * slack / (slack + QUEUE_WAITS * seconds) : 0;
  }
}
