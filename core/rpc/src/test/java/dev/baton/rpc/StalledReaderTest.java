package dev.baton.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import io.netty.channel.epoll.Epoll;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The work behind a stream stops when its reader takes nothing and never hangs up. */
class StalledReaderTest {
  private static final int BACKLOG = 256;
  private static final String MESSAGE = "x".repeat(1 << 16);

  private final CompletableFuture<Outlet<Object>> stream = new CompletableFuture<>();
  private final AtomicBoolean cancelled = new AtomicBoolean();
  @AutoClose private final Socket reader = new Socket();

  @AutoClose("disposeNow")
  private DisposableServer server;

  @Test
  void oneThatFallsTooFarBehindIsCutOff() throws Exception {
    Outlet<Object> outlet = open(Duration.ofDays(1));

    IntStream.range(0, 4 * BACKLOG).forEach(_ -> outlet.send(MESSAGE));

    await().atMost(Duration.ofMinutes(1)).untilTrue(cancelled);
  }

  @Test
  void oneThatHoldsTooManyScoresIsCutOffAndGivesThemBack() throws Exception {
    int each = ScoreBacklog.MAX_SCORES / (BACKLOG / 2);
    Logprobs entry = new Logprobs(0, nCopies(each - 1, new Logprobs.Alternative(1, 0)));
    Object scores = new GenerationEvent.PromptLogprobs(1, List.of(entry, entry), null);
    Outlet<Object> outlet = open(Duration.ofDays(1));

    IntStream.range(0, BACKLOG - 1).forEach(_ -> outlet.send(scores));

    await().atMost(Duration.ofMinutes(1)).untilTrue(cancelled);
    reader.close();
    await().untilAsserted(() -> assertThatNoException().isThrownBy(() -> addAlone(scores)));
  }

  private static void addAlone(Object scores) {
    ScoreBacklog backlog = new ScoreBacklog();
    try {
      backlog.add(scores);
    } finally {
      backlog.close();
    }
  }

  @Test
  void oneThatIsSilentForTooLongIsCutOff() throws Exception {
    assumeTrue(Epoll.isAvailable());
    Outlet<Object> outlet = open(Duration.ofSeconds(1));

    IntStream.range(0, BACKLOG / 8).forEach(_ -> outlet.send(MESSAGE));

    await().atMost(Duration.ofMinutes(1)).untilTrue(cancelled);
  }

  private Outlet<Object> open(Duration patience) throws Exception {
    server =
        new StallTimeout(patience)
            .apply(HttpServer.create().host("127.0.0.1"))
            .handle((_, out) -> Handlers.stream(out, BACKLOG, this::start))
            .bindNow();
    reader.setReceiveBufferSize(4096);
    reader.connect(server.address());
    reader.getOutputStream().write("GET / HTTP/1.1\r\nHost: node\r\n\r\n".getBytes(US_ASCII));
    return stream.get();
  }

  private Cancellable start(Outlet<Object> outlet) {
    stream.complete(outlet);
    return () -> cancelled.set(true);
  }
}
