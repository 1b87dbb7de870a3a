package dev.baton.bench.serve;

import static dev.baton.bench.kinds.RequestKind.MAX_ANSWER_TOKENS;

import dev.baton.bench.Report;
import dev.baton.bench.kinds.KindsBench;
import dev.baton.bench.kinds.KindsPlan;
import dev.baton.bench.kinds.Progress;
import dev.baton.bench.kinds.RequestKind;
import dev.baton.bench.kinds.Subject;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Puts each kind of request to a running server, and counts tokens as its clients get them. */
public final class ServerKinds implements Subject {
  private static final String CHAT = "/v1/chat/completions";

  private final Server server;
  private final KindBodies bodies;

  private ServerKinds(Server server, Completions completions) {
    this.server = server;
    bodies = new KindBodies(completions, padding(new KindBodies(completions, 0)));
  }

  /** {@code notices} hears of each case that the server refuses. */
  public static Report run(
      Server server, @Nullable String model, KindsPlan plan, Consumer<String> notices)
      throws IOException {
    Completions completions = Completions.of(server, model);
    String title = completions.model() + " at " + server.url();
    return KindsBench.run(title, new ServerKinds(server, completions), plan, notices);
  }

  @Override
  public Optional<String> obstacle(RequestKind kind) {
    return refusal(CHAT, bodies.chat(kind, 1, 0));
  }

  @Override
  public Optional<String> obstacle(int promptTokens) {
    return refusal(Completions.ROUTE, bodies.completion(promptTokens, false));
  }

  @Override
  public List<Progress> stream(List<RequestKind> kinds, int answerTokens, long firstSeed)
      throws IOException {
    Listeners listeners = new Listeners(kinds.size(), answerTokens);
    List<Future<Progress>> streams = new ArrayList<>();
    try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
      for (RequestKind kind : kinds) {
        byte[] body = bytes(bodies.chat(kind, MAX_ANSWER_TOKENS, firstSeed + streams.size()));
        streams.add(clients.submit(() -> listeners.follow(server.stream(CHAT, body))));
      }
    }
    for (Future<Progress> stream : streams) {
      if (stream.state() == Future.State.FAILED) {
        throw new IOException(stream.exceptionNow().getMessage(), stream.exceptionNow());
      }
    }
    return streams.stream().map(Future::resultNow).toList();
  }

  @Override
  public double promptMillis(int tokens, boolean scored) throws IOException {
    byte[] body = bytes(bodies.completion(tokens, scored));
    long start = System.nanoTime();
    readWhole(Completions.ROUTE, body);
    return (System.nanoTime() - start) / 1e6;
  }

  private int padding(KindBodies unpadded) {
    try {
      int withTool = promptTokens(unpadded.chat(RequestKind.FORCED_TOOL, 1, 0));
      return Math.max(0, withTool - promptTokens(unpadded.chat(RequestKind.PLAIN, 1, 0)));
    } catch (IOException _) {
      return 0; // the kind that is refused will be left out, with the reason
    }
  }

  private int promptTokens(ObjectNode chat) throws IOException {
    byte[] whole = bytes(chat.without(List.of("stream", "stream_options")));
    return server.ask(CHAT, whole).at("/usage/prompt_tokens").asInt(0);
  }

  private static byte[] bytes(ObjectNode body) {
    return Wire.JSON.writeValueAsBytes(body);
  }

  private Optional<String> refusal(String route, ObjectNode body) {
    try {
      readWhole(route, bytes(body));
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(Server.cause(e));
    }
  }

  private void readWhole(String route, byte[] body) throws IOException {
    try (InputStream answer = server.stream(route, body)) {
      answer.transferTo(OutputStream.nullOutputStream());
    }
  }
}
