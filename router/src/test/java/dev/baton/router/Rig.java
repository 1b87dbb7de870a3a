package dev.baton.router;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.model.ModelFolder;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.HostName;
import dev.baton.protocol.Role;
import dev.baton.protocol.metrics.Samples;
import dev.baton.router.access.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The real router in front of one fake prefill node and two fake decode nodes. All tests share it,
 * and after each no stream may be left open on a node or in the router.
 */
final class Rig implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
  static final Path MODEL = Path.of(System.getProperty("baton.root"), "testdata/models/qwen3");
  static final String KEY = "sk-test";
  static final String SECOND_KEY = "sk-second";
  static final String OPERATOR_TOKEN = "operator-test";
  static final Rig SHARED = new Rig();

  private static Rig strict;

  final ModelFolder folder;
  final FakeNode prefill;
  final List<FakeNode> decodes;
  final FakeRegistry registry = new FakeRegistry();
  final int eos;

  /** In the place of DNS. At first it knows no name. */
  volatile HostName.Resolver resolver =
      name -> {
        throw new UnknownHostException(name);
      };

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ConfigurableApplicationContext router;
  private final String operatorToken;
  private final int port;

  /** Shared by the tests that need an operator token, a second key, or waits that end soon. */
  static synchronized Rig strict() {
    if (strict == null) {
      strict =
          new Rig(
              "--baton.operator-token=" + OPERATOR_TOKEN,
              "--baton.api-keys=" + SECOND_KEY,
              "--baton.ttft-limit=600000",
              "--baton.gap-limit=0.001",
              "--baton.queue-timeout=300ms",
              "--baton.outage-timeout=300ms",
              "--baton.breaker-pause=1h");
    }
    return strict;
  }

  /** For a test that stops the router or needs other settings, and closes the rig itself. */
  static Rig own(String... settings) {
    return own(MODEL, settings);
  }

  static Rig own(Path model, String... settings) {
    Rig rig = new Rig(model, settings);
    rig.beforeEach(null);
    return rig;
  }

  /** A router on a free port, with no node and no secret. */
  static SpringApplicationBuilder application() {
    Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
    Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    // Reactor's global event loops would end with the first router that stops.
    ReactorResourceFactory loops = new ReactorResourceFactory();
    loops.setUseGlobalResources(false);
    loops.setShutdownQuietPeriod(Duration.ZERO);
    return new SpringApplicationBuilder(RouterApplication.class)
        .initializers((GenericApplicationContext context) ->
            context.registerBean(ReactorResourceFactory.class, () -> loops))
        .properties("baton.port=0", "baton.model=" + MODEL);
  }

  static int portOf(ConfigurableApplicationContext router) {
    return ((WebServerApplicationContext) router).getWebServer().getPort();
  }

  private Rig(String... settings) {
    this(MODEL, settings);
  }

  private Rig(Path model, String... settings) {
    folder = ModelFolder.open(model);
    prefill = new FakeNode("p1", Role.PREFILL, folder.tokenizerDigest());
    decodes =
        List.of(
            new FakeNode("d1", Role.DECODE, folder.tokenizerDigest()),
            new FakeNode("d2", Role.DECODE, folder.tokenizerDigest()));
    eos = folder.eosTokens().iterator().next();
    router =
        application()
            .initializers((GenericApplicationContext context) ->
                context.registerBean(FakeRegistry.class, () -> registry))
            .initializers((GenericApplicationContext context) ->
                context.registerBean(HostName.Resolver.class, () -> name -> resolver.lookUp(name)))
            .properties(
                "baton.model=" + model,
                "baton.served-model-name=test/tiny",
                "baton.api-key=" + KEY + "\n",
                "baton.max-held-tokens=5000",
                "baton.max-stops=8",
                "baton.breaker-pause=200ms",
                "baton.cluster-token=" + FakeNode.TOKEN,
                "baton.disaggregate=always",
                "baton.prefill-url=" + prefill.url(),
                "baton.decode-url=" + decodes.get(0).url() + "," + decodes.get(1).url() + "/")
            .run(settings);
    port = portOf(router);
    Secrets secrets = router.getBean(Secrets.class);
    operatorToken = secrets.operatorToken().isEmpty() ? secrets.apiKey() : secrets.operatorToken();
  }

  <T> T bean(Class<T> type) {
    return router.getBean(type);
  }

  CompletableFuture<Void> stopRouter() {
    return CompletableFuture.runAsync(router::close, Thread.ofPlatform()::start);
  }

  @Override
  public void close() {
    router.close();
    nodes().forEach(FakeNode::close);
    http.close();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    reboot();
  }

  /** The router sees other boots in between, and so forgets all that it held against the nodes. */
  void reboot() {
    registry.decodes = List.of();
    registry.failing = false;
    for (String suffix : List.of("-between", "")) {
      for (FakeNode node : nodes()) {
        node.reset(suffix);
      }
      List<String> ids = nodes().stream().map(node -> node.id).toList();
      await().pollDelay(Duration.ZERO).until(() -> readyIds().equals(ids));
    }
  }

  private List<FakeNode> nodes() {
    return List.of(prefill, decodes.get(0), decodes.get(1));
  }

  private List<String> readyIds() {
    return get("/admin/cluster")
        .json()
        .get("nodes")
        .valueStream()
        .filter(node -> node.get("pool").stringValue().equals("default"))
        .filter(node -> node.get("state").stringValue().equals("ready"))
        .map(node -> node.get("id").stringValue())
        .toList();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    await().until(() -> openStreams() == 0 && metric("baton_requests_in_flight") == 0);
  }

  /** The n-th attempt follows the n-th script, on whichever node it lands. The last one repeats. */
  void script(FakeNode.Script... scripts) {
    decodes.forEach(node ->
        node.script =
            order ->
                scripts[Math.min(order.generation().attempt().number(), scripts.length - 1)].apply(
                    order));
  }

  /** Every order since the last call, by attempt. */
  List<DecodeOrder> takeOrders() {
    List<DecodeOrder> orders =
        decodes.stream()
            .flatMap(node -> node.orders.stream())
            .sorted(Comparator.comparingInt(order -> order.generation().attempt().number()))
            .toList();
    decodes.forEach(node -> node.orders.clear());
    return orders;
  }

  /** The tokens that a body makes. It replaces the nodes' script. */
  int[] promptOf(String path, String body) {
    script(Scripts.says(eos));
    takeOrders();
    post(path, body).parts();
    return takeOrders().getFirst().generation().tokens();
  }

  /** The one that has been sent an order, once there is one. */
  FakeNode busyDecode() {
    return await()
        .until(
            () -> decodes.stream().filter(node -> !node.orders.isEmpty()).findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  FakeNode otherThan(FakeNode decode) {
    return decodes.get(1 - decodes.indexOf(decode));
  }

  Reply command(FakeNode node, String verb) {
    return post("/admin/nodes/" + node.id + "/" + verb, "");
  }

  /** Starts a request, and returns once the router has accepted that many of its tokens. */
  CompletableFuture<Reply> begin(String fields, int tokens) {
    double before = metric("baton_generated_tokens_total");
    CompletableFuture<Reply> reply = completeAsync(fields);
    await().until(() -> metric("baton_generated_tokens_total") == before + tokens);
    return reply;
  }

  int openStreams() {
    return decodes.stream().mapToInt(node -> node.openStreams.get()).sum();
  }

  /** One token for each byte of the text, then the end of the sequence. */
  int[] spell(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return IntStream.rangeClosed(0, bytes.length)
        .map(i -> i == bytes.length ? eos : token(bytes[i]))
        .toArray();
  }

  int[] tokenize(String text) {
    JsonNode tokens = post("/tokenize", "{'prompt':'" + text + "'}").json().get("tokens");
    return tokens.valueStream().mapToInt(JsonNode::intValue).toArray();
  }

  String text(int... tokens) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IntStream.of(tokens).forEach(id -> bytes.writeBytes(folder.vocabulary().bytes(id)));
    return bytes.toString(UTF_8);
  }

  /** What the nodes were asked for a request that succeeded, and was the only one. */
  Generation orderOf(Reply reply) {
    assertThat(reply.parts()).isNotEmpty();
    return takeOrders().getFirst().generation();
  }

  String promptOf(Reply reply) {
    return text(orderOf(reply).tokens());
  }

  private int token(byte value) {
    return IntStream.range(0, folder.vocabulary().size())
        .filter(id -> Arrays.equals(folder.vocabulary().bytes(id), new byte[] {value}))
        .findFirst()
        .orElseThrow();
  }

  /** Waits for the request's end. */
  JsonNode timeline(Reply reply) {
    return await()
        .pollDelay(Duration.ZERO)
        .until(
            () -> get("/admin/requests/" + reply.header("x-request-id")).json(),
            timeline -> timeline.hasNonNull("status"));
  }

  /** The sum of the samples that the selector matches. */
  double metric(String selector) {
    return Samples.sum(get("/metrics").http().body(), selector);
  }

  /** {@code fields} and the bodies below are JSON with single quotes. */
  Reply chat(String fields) {
    return post(
        "/v1/chat/completions", "{'messages':[{'role':'user','content':'Hi'}]" + fields + "}");
  }

  Reply complete(String fields) {
    return completeAsync(fields).join();
  }

  CompletableFuture<Reply> completeAsync(String fields) {
    return send(postOf("/v1/completions", "{'prompt':[5,6,7]" + fields + "}"));
  }

  Reply post(String path, String body) {
    return send(postOf(path, body)).join();
  }

  Reply get(String path) {
    return send(request(path)).join();
  }

  HttpRequest.Builder request(String path) {
    return keyless(path)
        .header("authorization", "Bearer " + (path.startsWith("/admin") ? operatorToken : KEY));
  }

  HttpRequest.Builder keyless(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  CompletableFuture<Reply> send(HttpRequest.Builder request) {
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(Reply::new)
        .orTimeout(2, TimeUnit.MINUTES); // JUnit's timeout cannot interrupt a join
  }

  /** Sends a completion request on a socket that the test reads, neglects or closes. */
  Socket open(String fields) throws IOException {
    String body = ("{'prompt':[5,6,7]" + fields + "}").replace('\'', '"');
    String head =
        "POST /v1/completions HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Length: %d"
            .formatted(KEY, body.length());
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4096);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
    return socket;
  }

  /** The status of a request with just these headers, {@code Host} included. */
  int statusOf(String methodAndPath, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String head = methodAndPath + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
      return Integer.parseInt(start.substring("HTTP/1.1 ".length()));
    }
  }

  /** Its entry in a fresh {@code /admin/cluster}; missing if it has none. */
  JsonNode node(String id) {
    return get("/admin/cluster")
        .json()
        .get("nodes")
        .valueStream()
        .filter(node -> node.get("id").asString("").equals(id))
        .findAny()
        .orElse(MissingNode.getInstance());
  }

  HttpRequest.Builder postOf(String path, String body) {
    return request(path)
        .header("content-type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
  }
}
