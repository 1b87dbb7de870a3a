package dev.baton.bench.relay;

import java.util.List;

/**
 * One round's loads for a length of prompt.
 *
 * @param settle not measured: it reopens the connections that closed while others had their turns
 * @param requests short answers, at a rate that leaves every router's core mostly idle
 * @param paced long answers with a step between tokens, so that events reach a router one by one
 * @param instant long answers with no step, so that a router may take many events in one read
 * @param rush short answers as fast as they come back, to warm up
 */
record Workload(int promptTokens, Load settle, Load requests, Load paced, Load instant, Load rush) {
  private static final double AT_ONCE = Double.POSITIVE_INFINITY;

  static final List<Workload> ALL = List.of(of(1000, 250, 3, 10_000), of(100_000, 30, 5, 300));

  private static Workload of(int promptTokens, int perSecond, int seconds, int rush) {
    return new Workload(
        promptTokens,
        new Load(perSecond / 2, perSecond, 16, promptTokens, 1, 0),
        new Load(perSecond * seconds, perSecond, 16, promptTokens, 1, 0),
        new Load(64, 200, 64, promptTokens, 256, 5),
        new Load(64, AT_ONCE, 16, promptTokens, 2048, 0),
        new Load(rush, AT_ONCE, 4, promptTokens, 1, 0));
  }
}
