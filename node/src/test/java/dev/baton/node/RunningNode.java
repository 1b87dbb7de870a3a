package dev.baton.node;

import static org.awaitility.Awaitility.await;

import dev.baton.handoff.Outlet;
import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Wire;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Trust;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** A whole decode node in this JVM, on a free port, and a router's calls to it. */
final class RunningNode implements AutoCloseable {
  /** Only a hang reaches it. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  static final String TOKEN = "de".repeat(32);

  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .sslContext(Trust.of(TOKEN, Encryption.ON).tls())
          .build();

  final NodeService service;
  final Peer peer;
  private final ConfigurableApplicationContext context;

  RunningNode(String token) {
    context =
        NodeApplication.start(
            "--baton.command=decode",
            "--baton.port=0",
            "--baton.model=" + Path.of(System.getProperty("baton.root"), "testdata/models/llama3"),
            "--baton.served-model-name=llama",
            "--baton.device=cpu",
            "--baton.threads=1",
            "--baton.kv-blocks=64",
            "--baton.provider=socket",
            "--baton.lease-term=1m",
            "--baton.cluster-token=" + token);
    service = context.getBean(NodeService.class);
    int port = ((WebServerApplicationContext) context).getWebServer().getPort();
    peer = new Peer(service.card().id(), URI.create("http://127.0.0.1:" + port));
  }

  HttpRequest.Builder anonymous(String route) {
    return HttpRequest.newBuilder(peer.url().resolve(route)).timeout(PATIENCE);
  }

  HttpRequest.Builder get(String route) {
    return anonymous(route).uri(URI.create("https://" + peer.url().getAuthority() + route));
  }

  HttpRequest.Builder post(String route) {
    return get(route).POST(HttpRequest.BodyPublishers.noBody());
  }

  HttpRequest.Builder post(String route, Object message) {
    return get(route)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofByteArray(Wire.JSON.writeValueAsBytes(message)));
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  /** The messages as they come. Closing the stream hangs up. */
  static <T> Stream<T> read(HttpRequest.Builder request, Class<T> type) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines())
        .join()
        .body()
        .map(line -> Wire.JSON.readValue(line, type));
  }

  /** Introduces the lender, and waits until the link has opened or failed. */
  LinkStatus meet(RunningNode lender) {
    service.puller().meet(List.of(lender.peer));
    return await()
        .atMost(PATIENCE)
        .until(
            () ->
                service.status().links().stream()
                    .filter(link ->
                        link.from().equals(lender.peer.id())
                            && link.state() != LinkStatus.State.NEGOTIATING)
                    .findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  /** The engine's own thread tells of a prompt's cached blocks, and is kept there until then. */
  void holdEngineAfterPrompt(CompletableFuture<Void> until) {
    service.watchCache(
        new Outlet<>() {
          @Override
          public void send(CacheEvent event) {
            if (event.sequence() > 0) {
              until.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
            }
          }

          @Override
          public void close() {}
        });
  }

  /** Does what SIGTERM does. */
  @Override
  public void close() {
    context.close();
  }
}
