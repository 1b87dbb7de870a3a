package dev.baton.model.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One repository on loopback. Like the real hub it redirects small files within itself and weights
 * to a store at another origin; as a {@link #mirror} it answers in place and gives no error codes.
 */
final class MockHub implements AutoCloseable {
  static final String ID = "acme/tiny";

  record Request(boolean atStore, String method, String file, String range, String authorization) {}

  /** An answer that is given once, to the first request that it matches. */
  record Hiccup(Predicate<Request> to, int status, Map<String, String> headers) {}

  final List<Hiccup> hiccups = new CopyOnWriteArrayList<>();
  final Map<String, byte[]> files = new ConcurrentHashMap<>();
  final List<Request> requests = new CopyOnWriteArrayList<>();
  volatile String commit = "a".repeat(40);
  volatile boolean mirror;
  volatile int failsWith;
  volatile boolean ignoresRanges;
  volatile String gateToken;
  volatile String expiredToken;

  /** What is sent of the weights' bytes that were asked for. */
  volatile UnaryOperator<byte[]> weightsInTransit = bytes -> bytes;

  private final HttpServer hub = start(this::answer);
  private final HttpServer store =
      start(exchange -> {
        String name = record(exchange, true, exchange.getRequestURI().getPath().substring(1));
        if (!hiccup(exchange)) {
          send(exchange, name);
        }
      });

  MockHub(String model) throws IOException {
    try (Stream<Path> list =
        Files.list(Path.of(System.getProperty("baton.root"), "testdata/models", model))) {
      for (Path file : list.toList()) {
        files.put(file.getFileName().toString(), Files.readAllBytes(file));
      }
    }
  }

  String address() {
    return address(hub);
  }

  /** The requests for weights that reached the store. */
  List<Request> weightReads() {
    return requests.stream()
        .filter(request -> request.atStore() && request.method().equals("GET"))
        .toList();
  }

  String hash(String name) {
    byte[] bytes = files.get(name);
    try {
      MessageDigest digest = MessageDigest.getInstance(lfs(name) ? "SHA-256" : "SHA-1");
      digest.update((lfs(name) ? "" : "blob " + bytes.length + "\0").getBytes(UTF_8));
      return HexFormat.of().formatHex(digest.digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getRawPath().split("/", 6);
    String name = record(exchange, false, path[5]);
    Headers headers = exchange.getResponseHeaders();
    if (hiccup(exchange)) {
      return;
    }
    if (failsWith != 0) {
      exchange.sendResponseHeaders(failsWith, -1);
    } else if (("Bearer " + expiredToken).equals(requests.getLast().authorization())) {
      exchange.sendResponseHeaders(401, -1);
    } else if (!ID.equals(path[1] + "/" + path[2])) {
      refuse(exchange, 401, "RepoNotFound");
    } else if (gateToken != null
        && !("Bearer " + gateToken)
            .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      refuse(exchange, 401, "GatedRepo");
    } else if (!Set.of("main", "refs%2Fpr%2F1", commit).contains(path[4])) {
      refuse(exchange, 404, "RevisionNotFound");
    } else if (!files.containsKey(name)) {
      refuse(exchange, 404, "EntryNotFound");
    } else if (mirror || exchange.getRequestURI().getQuery() != null) {
      headers.add("X-Repo-Commit", commit);
      headers.add("ETag", "W/\"" + hash(name) + "\"");
      send(exchange, name);
    } else {
      headers.add("X-Repo-Commit", commit);
      headers.add("X-Linked-Etag", "\"" + hash(name) + "\"");
      if (lfs(name)) {
        headers.add("X-Linked-Size", Integer.toString(files.get(name).length));
      }
      headers.add(
          "Location", lfs(name) ? address(store) + "/" + name : String.join("/", path) + "?cached");
      exchange.sendResponseHeaders(lfs(name) ? 302 : 307, -1);
    }
  }

  private boolean hiccup(HttpExchange exchange) throws IOException {
    for (Hiccup hiccup : hiccups) {
      if (hiccup.to().test(requests.getLast())) {
        hiccups.remove(hiccup);
        hiccup.headers().forEach(exchange.getResponseHeaders()::add);
        exchange.sendResponseHeaders(hiccup.status(), -1);
        return true;
      }
    }
    return false;
  }

  private void refuse(HttpExchange exchange, int status, String code) throws IOException {
    if (!mirror) {
      exchange.getResponseHeaders().add("X-Error-Code", code);
    }
    exchange.sendResponseHeaders(mirror ? 404 : status, -1);
  }

  private void send(HttpExchange exchange, String name) throws IOException {
    byte[] whole = files.get(name);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.getResponseHeaders().add("Content-Length", Integer.toString(whole.length));
      exchange.sendResponseHeaders(200, -1);
      return;
    }
    String range = ignoresRanges ? null : exchange.getRequestHeaders().getFirst("Range");
    int from = range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
    byte[] rest = Arrays.copyOfRange(whole, from, whole.length);
    exchange.sendResponseHeaders(range == null ? 200 : 206, rest.length);
    exchange.getResponseBody().write(lfs(name) ? weightsInTransit.apply(rest) : rest);
    exchange.getResponseBody().flush();
  }

  private String record(HttpExchange exchange, boolean atStore, String name) {
    Headers headers = exchange.getRequestHeaders();
    requests.add(
        new Request(
            atStore,
            exchange.getRequestMethod(),
            name,
            headers.getFirst("Range"),
            headers.getFirst("Authorization")));
    return name;
  }

  private static boolean lfs(String name) {
    return name.endsWith(".safetensors");
  }

  private static String address(HttpServer server) {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static HttpServer start(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Connection", "close");
            handler.handle(exchange);
          }
        });
    server.start();
    return server;
  }

  @Override
  public void close() {
    hub.stop(0);
    store.stop(0);
  }
}
