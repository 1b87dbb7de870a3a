package dev.baton.bench.streams;

import dev.baton.bench.Report;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What each API costs a router for a token, and for a turn of a long conversation. The APIs take
 * turns in one router, in front of a node with no model.
 */
public final class ApisBench {
  private static final List<Api> APIS = List.of(Api.CHAT, Api.RESPONSES, Api.MESSAGES);
  private static final int WARM_UP_ROUNDS = 4;
  private static final int ROUNDS = 7;
  private static final int STREAMS = 64;

  /** Few, so that the cost of a request is lost among that of its events. */
  private static final int PROMPT_WORDS = 10;

  private static final int ANSWER_TOKENS = 1024;
  private static final int HISTORY_TOKENS = 200_000;
  private static final int TURN_TOKENS = 500;
  private static final int WARM_UP_TURNS = 20;
  private static final int TURNS = 15;

  private final List<Report.Row> rows = new ArrayList<>();
  private final RouterProcess router;
  private final URI url;
  private long texts;

  private ApisBench(RouterProcess router) throws IOException, InterruptedException {
    this.router = router;
    this.url = router.awaitReady(1);
  }

  /**
   * Throws unless every answer arrives whole.
   *
   * @param launch of a router for this model, on a free port, in front of these decode nodes
   */
  public static Report run(ModelFolder model, Function<List<URI>, ProcessBuilder> launch)
      throws IOException, InterruptedException {
    try (InstantNode node = new InstantNode(model, new CountDownLatch(0));
        RouterProcess router = new RouterProcess(launch.apply(List.of(node.url())))) {
      ApisBench bench = new ApisBench(router);
      try {
        bench.events();
        for (Api api : APIS) {
          bench.turns(api);
        }
      } catch (IOException | ExecutionException | TimeoutException e) {
        throw router.process.failure("the router has failed (" + e.getMessage() + ")");
      }
      return new Report("each API, with a node that takes no time", bench.rows);
    }
  }

  private void events() throws InterruptedException, ExecutionException, TimeoutException {
    double[][] micros = new double[APIS.size()][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int turn = 0; turn < micros.length; turn++) {
        int api = Math.floorMod(round + turn, micros.length);
        micros[api][Math.max(0, round)] = microsPerEvent(APIS.get(api));
      }
    }
    for (int api = 0; api < micros.length; api++) {
      rows.add(
          Report.Row.median("CPU time for an event, " + APIS.get(api).route, micros[api], "µs"));
    }
    for (int api = 1; api < micros.length; api++) {
      double[] own = micros[api];
      double[] ratios =
          IntStream.range(0, ROUNDS).mapToDouble(i -> own[i] / micros[0][i]).toArray();
      rows.add(Report.Row.median(APIS.get(api).route + " against chat", ratios, "times"));
    }
  }

  private double microsPerEvent(Api api)
      throws InterruptedException, ExecutionException, TimeoutException {
    double before = router.process.cpuSeconds();
    try (Audience audience =
        new Audience(STREAMS, new Audience.Ask(api, PROMPT_WORDS, ANSWER_TOKENS))) {
      audience.begin(url);
      audience.finish();
    }
    return (router.process.cpuSeconds() - before) * 1e6 / (STREAMS * ANSWER_TOKENS);
  }

  /** The time includes the body's upload, and the node's reading of the order. */
  private void turns(Api api) throws IOException, InterruptedException {
    try (Caller caller = new Caller(url)) {
      converse(caller, api, WARM_UP_TURNS);
      double[] millis = converse(caller, api, TURNS);
      String name =
          String.format(Locale.ROOT, "%,d tokens never seen, %s", HISTORY_TOKENS, api.route);
      rows.add(new Report.Row(name, millis[0], "ms", "to the first token"));
      rows.add(
          Report.Row.median(
              TURN_TOKENS + " more, " + api.route,
              Arrays.copyOfRange(millis, 1, millis.length),
              "ms"));
    }
  }

  /** The times to the first token of a new conversation, and then of each turn that follows. */
  private double[] converse(Caller caller, Api api, int turns)
      throws IOException, InterruptedException {
    List<String> history = new ArrayList<>(List.of(halfTurn()));
    double[] millis = new double[1 + turns];
    for (int turn = 1 - HISTORY_TOKENS / TURN_TOKENS; turn <= turns; turn++) {
      history.addAll(List.of(halfTurn(), halfTurn()));
      if (turn >= 0) {
        millis[turn] = caller.millisToFirstToken(api.route, api.body(history, 1));
      }
    }
    return millis;
  }

  private String halfTurn() {
    return Audience.prose(texts++, TURN_TOKENS / 2);
  }
}
