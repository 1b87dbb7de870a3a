package dev.baton.bench.streams;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.EngineCounts;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A decode node with no model. It sends one token, waits for a signal, and sends all the rest. */
final class InstantNode implements AutoCloseable {
  static final int MAX_SEQUENCES = 1024;

  /** The text of every token that it sends. */
  static final String TOKEN_TEXT = "a";

  private static final int BLOCKS = 1 << 18;
  private static final int BLOCK_SIZE = 64;
  private static final int MAX_MODEL_LENGTH = 1 << 21;

  static {
    // As on a real node. Otherwise a first token may wait 40 ms for the head's acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final String id = UUID.randomUUID().toString();
  private final Fingerprint fingerprint;
  private final int token;
  private final CountDownLatch go;
  private final HttpServer server;
  private final AtomicInteger running = new AtomicInteger();

  InstantNode(ModelFolder model, CountDownLatch go) throws IOException {
    this.fingerprint =
        new Fingerprint(Wire.VERSION, "none", model.tokenizerDigest(), "none", "none", BLOCK_SIZE);
    this.token = tokenOf(model.vocabulary());
    this.go = go;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), MAX_SEQUENCES);
    // A status is answered on the server's own thread, so it never waits behind the streams.
    server.createContext(Wire.STATUS, this::status);
    server.createContext(
        Wire.CACHE,
        exchange ->
            send(
                begin(exchange, Wire.STREAM_TYPE),
                new CacheEvent(id, 0, List.of(), List.of(), true)));
    server.createContext(
        Wire.GENERATE, exchange -> Thread.startVirtualThread(() -> generate(exchange)));
    server.start();
  }

  private static int tokenOf(Vocabulary vocabulary) {
    byte[] text = TOKEN_TEXT.getBytes(StandardCharsets.UTF_8);
    return IntStream.range(0, vocabulary.size())
        .filter(id -> Arrays.equals(vocabulary.bytes(id), text))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("the model has no token for " + TOKEN_TEXT));
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void status(HttpExchange exchange) throws IOException {
    NodeStatus status =
        new NodeStatus(
            id,
            RoleStatus.pinned(Role.DECODE),
            ProcessHandle.current().pid(),
            "none",
            fingerprint,
            MAX_MODEL_LENGTH,
            running.get(),
            0,
            new BlockCounts(BLOCKS, BLOCKS, 0, 0, 0),
            0,
            0,
            new TransferState("none", Map.of(), new TransferState.Signals(0, 0, 0, 0)),
            List.of(),
            NodeState.READY,
            null,
            0,
            new Capacity(1, MAX_SEQUENCES, 0, 0, 0),
            null,
            false,
            null,
            null,
            EngineCounts.NONE);
    try (exchange) {
      send(begin(exchange, "application/json"), status);
    }
  }

  private void generate(HttpExchange exchange) {
    running.incrementAndGet();
    try (exchange) {
      Generation order =
          Wire.JSON
              .readValue(exchange.getRequestBody().readAllBytes(), DecodeOrder.class)
              .generation();
      OutputStream stream = begin(exchange, Wire.STREAM_TYPE);
      send(stream, new GenerationEvent.Started(0));
      for (int made = 0; made < order.maxTokens(); made++) {
        FinishReason finish = made + 1 == order.maxTokens() ? FinishReason.LENGTH : null;
        send(stream, new GenerationEvent.Token(order.tokens().length + made, token, null, finish));
        go.await();
      }
    } catch (IOException | InterruptedException _) {
      // The router has left, and its client finds out whether the answer is whole.
    } finally {
      running.decrementAndGet();
    }
  }

  private static OutputStream begin(HttpExchange exchange, String type) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(200, 0);
    return exchange.getResponseBody();
  }

  private static void send(OutputStream stream, Object message) throws IOException {
    stream.write(Wire.JSON.writeValueAsBytes(message));
    stream.write('\n');
    stream.flush();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
