package dev.baton.routing.layout;

import dev.baton.protocol.cost.StepTimes;

/** How many streams decode nodes can hold, within the gap limit, their batches and their pools. */
final class StreamRoom {
  private final Workload load;
  private final StepTimes times;
  private final double ttftSeconds;
  private final double promptSeconds;
  private final int places;
  private final double withinGap;

  /** The mean square of what streams add to a step, over its squared mean. */
  private final double unevenness;

  StreamRoom(Hardware hardware, Workload load, double gapMillis, double ttftSeconds) {
    this.load = load;
    this.ttftSeconds = ttftSeconds;
    times = hardware.decodeTimes();
    promptSeconds = load.longPrompt() / hardware.prefillTokensPerSecond(load.position());
    places = hardware.streamsThatFit(load.context());
    withinGap = streamsWithin(gapMillis, hardware.maxSequences());
    // Only a stream's attention depends on its length.
    double attention = times.streamAttentionMillis(1, load.context());
    double added = (stepMillis(most() + 1) - stepMillis(most() / 2)) / (most() / 2 + 1);
    double share = attention / Math.max(attention + Double.MIN_NORMAL, added);
    unevenness = 1 + share * share * (load.spread() - 1);
  }

  /** On one node, for a moment. */
  double most() {
    return Math.min(withinGap, places);
  }

  /** On each of so many nodes, on average. */
  double steadyStreams(int decodes) {
    return steady(Math.min(withinGap, freePlaces(decodes)), decodes);
  }

  /**
   * How many times the traffic they could decode. Routers count a request towards its decode node's
   * step from when they place it, so also while its prompt is computed.
   */
  double headroom(int decodes) {
    double placed = load.requestRate() * promptSeconds;
    double free = freePlaces(decodes);
    return decodes
        * Math.min(
            steady(withinGap, decodes) / (streamsInStepsOf(withinGap) + placed),
            steady(free, decodes) / streamsInStepsOf(free));
  }

  /**
   * Half a stream's room goes unused, and the work varies by chance: more if the streams' lengths
   * do, and less if more nodes share them.
   */
  private double steady(double most, int decodes) {
    double deviation = Math.sqrt(unevenness / (Math.max(1, most) * decodes));
    return Math.max(most / 2, most - unevenness / 2) / (1 + deviation);
  }

  /** The traffic's streams on all nodes, if each step has so many. */
  private double streamsInStepsOf(double streams) {
    return load.outputTokens() * stepMillis(streams) / 1e3;
  }

  /** Requests that wait for their first token hold blocks and places in the batch. */
  private double freePlaces(int decodes) {
    return Math.max(places / 2.0, places - load.requestRate() * ttftSeconds / decodes);
  }

  /** Contexts vary, so it need not be a whole number. Steps in it would flip equal layouts. */
  private double streamsWithin(double gapMillis, int batch) {
    for (int streams = 0; streams < batch; streams++) {
      double next = stepMillis(streams + 1);
      if (next > gapMillis) {
        double step = stepMillis(streams);
        return streams == 0 ? 0 : streams + (gapMillis - step) / (next - step);
      }
    }
    return batch;
  }

  private double stepMillis(double streams) {
    return times.decodePass().millis(streams)
        + streams * times.decodeAttention().millis(load.context());
  }
}
