package dev.baton.routing.layout;

import dev.baton.protocol.cost.StepTimes;
import dev.baton.routing.load.NextStep;
import java.util.ArrayList;
import java.util.List;

/**
 * Predicts how many times its traffic a layout could serve within the limits.
 *
 * <p>Each number of streams on a decode node leaves its steps some room for prompts. A layout's
 * headroom is that of the number at which answers and prompts run out of room together. The margins
 * are fitted to simulations of a dense model and one with experts, on two public traces.
 */
final class Headroom {
  /** The wait that must fit in the limit on the first token, in mean waits of such a queue. */
  private static final double QUEUE_WAITS = 0.5;

  /** The same for replicas, where a long prompt has no faster node to go to. */
  private static final double REPLICA_QUEUE_WAITS = 3;

  /** From one number of streams that is tried to the next. */
  private static final double STREAMS_STEP = 1.05;

  /**
   * A decode node's tokens for each second, with so many streams.
   *
   * @param output if it only decodes
   * @param mixedOutput if every step is filled with prompts
   * @param prompt in those steps
   */
  private record Rates(int streams, double output, double mixedOutput, double prompt) {}

  private final Workload load;
  private final int nodes;
  private final StreamRoom room;
  private final double ttftSeconds;
  private final double gapMillis;
  private final double prefillRate;
  private final List<Rates> byStreams = new ArrayList<>();

  /**
   * @param tolerance how many times the gap limit a step that only decodes may take
   */
  Headroom(Hardware hardware, Workload load, int nodes, double tolerance) {
    this.load = load;
    this.nodes = nodes;
    StepTimes times = hardware.decodeTimes();
    double limit = hardware.limits().gapMillis(times);
    gapMillis = tolerance * limit;
    ttftSeconds = hardware.limits().ttftMillis(times, (int) load.longPrompt()) / 1e3;
    prefillRate = hardware.prefillTokensPerSecond(load.position());
    room = new StreamRoom(hardware, load, gapMillis, ttftSeconds);
    for (int streams = 1;
        streams <= room.most();
        streams = (int) Math.ceil(streams * STREAMS_STEP)) {
      long tokens = (long) streams * load.context();
      double step = times.stepMillis(streams, tokens);
      int rows = Math.max(1, hardware.maxRows() - streams);
      int chunk =
          times.bestChunk(streams, tokens, load.position(), rows, NextStep.USABLE_GAP * limit);
      double mixed = times.stepMillis(streams, tokens, chunk, load.position());
      byStreams.add(
          new Rates(streams, streams * 1e3 / step, streams * 1e3 / mixed, chunk * 1e3 / mixed));
    }
  }

  double gapMillis() {
    return gapMillis;
  }

  double of(int prefills) {
    int decodes = nodes - prefills;
    double steady = room.steadyStreams(decodes);
    double remote =
        usable(prefills, prefillRate, load.longPrompt(), QUEUE_WAITS) / load.promptTokens();
    // With a prefill node for the long prompts, decode nodes get the shorter ones.
    double localPrompt = prefills == 0 ? load.longPrompt() : load.meanPrompt();
    double waits = prefills == 0 ? REPLICA_QUEUE_WAITS : QUEUE_WAITS;
    double best = 0;
    for (Rates rates : byStreams) {
      double share = decodes * Math.min(1, steady / rates.streams()) / load.outputTokens();
      double local = usable(decodes, rates.prompt(), localPrompt, waits) / load.promptTokens();
      best =
          Math.max(
              best,
              meet(share * rates.output(), share * rates.mixedOutput(), remote, remote + local));
    }
    return Math.min(best, room.headroom(decodes));
  }

  /**
   * The most that both allow. As decode nodes give more of their time to prompts, the headroom for
   * answers falls and that for prompts rises, each along a line.
   */
  private static double meet(
      double answers, double answersMixed, double prompts, double promptsMixed) {
    if (answers <= prompts || answersMixed >= promptsMixed) {
      return Math.max(Math.min(answers, prompts), Math.min(answersMixed, promptsMixed));
    }
    double mixedTime = (answers - prompts) / (answers - prompts + promptsMixed - answersMixed);
    return prompts + mixedTime * (promptsMixed - prompts);
  }

  /** The prompt tokens a second that nodes can take before their queues outlast the limit. */
  private double usable(int count, double rate, double promptTokens, double waits) {
    double seconds = promptTokens / rate;
    double slack = count * (ttftSeconds - seconds);
    return slack > 0 ? count * rate * slack / (slack + waits * seconds) : 0;
  }
}
