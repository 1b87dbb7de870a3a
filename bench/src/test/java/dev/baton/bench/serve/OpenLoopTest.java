package dev.baton.bench.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpenLoopTest {
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Limits WIDE = new Limits(1e9, 1e9);

  @Test
  void requestsAreSentWhileEarlierOnesAreUnanswered() throws Exception {
    CountDownLatch all = new CountDownLatch(3);
    try (StandIn server =
        new StandIn(request -> {
          all.countDown();
          return all.await(1, TimeUnit.MINUTES)
              ? StandIn.exactly(request)
              : new StandIn.Answer(500, "");
        })) {
      Run run = run(server, NEVER, false, request(0, 1), request(1, 2), request(2, 3));
      assertThat(run.summary().met()).isEqualTo(3);
      assertThat(run.warnings()).isEmpty();
    }
  }

  @Test
  void refusalsAreMissesAndOtherLengthsAreReported() throws Exception {
    try (StandIn server =
        new StandIn(request ->
            switch (request.path("max_tokens").asInt()) {
              case 1 -> new StandIn.Answer(429, "{\"error\":{\"message\":\"too busy\"}}");
              case 2 -> StandIn.stream(1, 4, 1);
              case 3 -> StandIn.stream(3, 5, 3);
              default -> StandIn.stream(2, 4, 4);
            })) {
      Run run =
          run(server, NEVER, false, request(0, 1), request(0, 2), request(0, 3), request(0, 4));
      assertThat(run.summary().failures()).isEqualTo(Map.of("HTTP 429: too busy", 1));
      assertThat(run.warnings())
          .containsExactly(
              "1 had a prompt of another length than was sent",
              "1 had an answer of another length than was asked for",
              "1 had fewer events than tokens, so a gap may span several tokens");
    }
  }

  @Test
  void aSilentServerIsGivenUpOn() throws Exception {
    try (StandIn server =
        new StandIn(request -> {
          new CountDownLatch(1).await();
          return StandIn.exactly(request);
        })) {
      assertThat(run(server, Duration.ofMillis(1), false, request(0, 1)).summary().failures())
          .isEqualTo(Map.of("no end within --timeout", 1));
    }
  }

  @Test
  void aRunThatCannotPassMayStopEarly() throws Exception {
    Request[] twoOfTenAtOnce =
        IntStream.range(0, 10)
            .mapToObj(i -> request(i < 2 ? 0 : 120_000, 1))
            .toArray(Request[]::new);
    try (StandIn server = new StandIn(_ -> new StandIn.Answer(503, ""))) {
      assertThat(run(server, NEVER, true, twoOfTenAtOnce).warnings())
          .containsExactly("stopped early, after 2 of 10 requests");
    }
  }

  @Test
  void theClientsLatenessCountsAgainstTheFirstToken() throws Exception {
    try (StandIn server = new StandIn(StandIn::exactly)) {
      Exchange late =
          target(server, NEVER.multipliedBy(2))
              .prepare(request(0, 1), 0, System.nanoTime() - NEVER.toNanos());
      Exchange.Ended ended =
          late.start().await(Duration.ofMinutes(1), NEVER.multipliedBy(2)).orElseThrow();
      Run run = Run.of(1, 1, List.of(ended), new Limits(NEVER.toMillis() - 1.0, 1), 1);
      assertThat(run.summary().slowFirstToken()).isOne();
      assertThat(run.warnings()).singleElement().asString().startsWith("the client itself was");
    }
  }

  private static Request request(int atMillis, int outputTokens) {
    return new Request(Duration.ofMillis(atMillis), List.of(new Request.Span(0, 4)), outputTokens);
  }

  private static Target target(StandIn server, Duration timeout) throws IOException {
    return new Target(List.of(new Server(server.url(), StandIn.KEY)), null, timeout);
  }

  private static Run run(StandIn server, Duration timeout, boolean stopEarly, Request... requests)
      throws Exception {
    OpenLoop loop =
        new OpenLoop(target(server, timeout), new Load(List.of(requests)), WIDE, _ -> {});
    return Run.of(1, requests.length, loop.run(stopEarly), WIDE, 1);
  }
}
