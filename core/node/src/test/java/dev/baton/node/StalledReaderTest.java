package dev.baton.node;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import io.netty.channel.epoll.Epoll;
import java.net.Socket;
import java.time.Duration;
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

  private final CompletableFuture<Outlet<String>> stream = new CompletableFuture<>();
  private final AtomicBoolean cancelled = new AtomicBoolean();
  @AutoClose private final Socket reader = new Socket();

  @AutoClose("disposeNow")
  private DisposableServer server;

  @Test
  void oneThatFallsTooFarBehindIsCutOff() throws Exception {
    Outlet<String> outlet = open(Duration.ofDays(1));

    IntStream.range(0, 4 * BACKLOG).forEach(_ -> outlet.send(MESSAGE));

    await().atMost(Duration.ofMinutes(1)).untilTrue(cancelled);
  }

  @Test
  void oneThatIsSilentForTooLongIsCutOff() throws Exception {
    assumeTrue(Epoll.isAvailable());
    Outlet<String> outlet = open(Duration.ofSeconds(1));

    IntStream.range(0, BACKLOG / 8).forEach(_ -> outlet.send(MESSAGE));

    await().atMost(Duration.ofMinutes(1)).untilTrue(cancelled);
  }

  private Outlet<String> open(Duration patience) throws Exception {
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

  private Cancellable start(Outlet<String> outlet) {
    stream.complete(outlet);
    return () -> cancelled.set(true);
  }
}
