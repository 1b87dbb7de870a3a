package dev.baton.router.standin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Role;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The workers of one pool, and what they share. This one's are plain replicas. */
public class Engine implements AutoCloseable {
  public static final int PROMPT_TOKENS = 10;

  private static final List<String> GENERATING =
      List.of("/v1/completions", "/v1/chat/completions", "/v1/responses", "/v1/messages");

  /** What a worker does with one request that has passed its checks. */
  public interface Script {
    void run(Exchange request) throws IOException, InterruptedException;
  }

  public final String model;
  public final String key;
  public final List<StandIn> workers = new ArrayList<>();

  /** Requests that a worker has not finished with. */
  public final AtomicInteger open = new AtomicInteger();

  private final Map<Role, Queue<Script>> scripts =
      Map.of(
          Role.PREFILL, new ConcurrentLinkedQueue<>(), Role.DECODE, new ConcurrentLinkedQueue<>());
  private final List<Throwable> departures = new CopyOnWriteArrayList<>();

  @SuppressWarnings("this-escape") // no request comes before a router knows the workers' ports
  public Engine(String model, String key, Role... roles) {
    this.model = model;
    this.key = key;
    for (Role role : roles) {
      workers.add(new StandIn(this, role));
    }
  }

  public List<StandIn> of(Role role) {
    return workers.stream().filter(worker -> worker.role == role).toList();
  }

  public String urls(Role role) {
    return of(role).stream().map(StandIn::url).collect(Collectors.joining(","));
  }

  public List<Exchange> received(Role role) {
    return of(role).stream().flatMap(worker -> worker.received.stream()).toList();
  }

  /**
   * For the next requests to workers of this role, whichever get them. Later ones are answered as
   * usual.
   */
  public void next(Role role, Script... next) {
    scripts.get(role).addAll(List.of(next));
  }

  /** For a decode worker's next request, once the worker is ready to answer it. */
  public void nextDecode(Script script) {
    next(Role.DECODE, script);
  }

  public int scriptsLeft(Role role) {
    return scripts.get(role).size();
  }

  public void reset() {
    scripts.values().forEach(Queue::clear);
    departures.clear();
    workers.forEach(StandIn::reboot);
  }

  public void assertProtocolKept() {
    assertThat(departures).isEmpty();
  }

  /** Throws an assertion error at any departure from the protocol. */
  protected void check(Role role, Exchange request) {
    checkAlone(request);
  }

  /** A worker that stores a conversation continues it by itself. */
  private static boolean isHandedOver(Exchange request) {
    return GENERATING.contains(request.route) && !request.body().has("previous_response_id");
  }

  private static void checkAlone(Exchange request) {
    assertThat(request.body().propertyNames())
        .noneMatch(name -> name.matches("(?i).*(_transfer_|bootstrap_|_rank).*"));
  }

  public void usual(Role role, Exchange request) throws IOException {
    generate(request, 0);
  }

  /** A test that sees a request received and then none open knows that it has been served. */
  final void serve(StandIn worker, Exchange request) throws IOException {
    Role role = worker.role;
    open.incrementAndGet();
    worker.received.add(request);
    try {
      if (request.route.startsWith("/v1/responses/")) {
        assertThat(request.text).isEmpty();
      } else {
        assertThat(request.headers)
            .containsEntry("content-type", "application/json")
            .containsKey("host");
        if (isHandedOver(request)) {
          assertThat(request.headers).containsKey("x-request-id");
          check(role, request);
        } else {
          checkAlone(request);
        }
      }
      Objects.requireNonNullElse(scripts.get(role).poll(), next -> usual(role, next)).run(request);
    } catch (AssertionError | RuntimeException | InterruptedException e) {
      departures.add(e);
      request.answer(400, "{'message':'not the protocol'}");
    } finally {
      open.decrementAndGet();
    }
  }

  /** Each choice is two tokens: its prompt, and its seed. */
  protected static void generate(Exchange request, int cachedTokens) throws IOException {
    ObjectNode body = request.body();
    List<JsonNode> prompts = prompts(body);
    int n = body.path("n").asInt(1);
    int choices = n * prompts.size();
    String id = request.headers.get("x-request-id");
    String usage =
        "'usage':{'prompt_tokens':%d,'completion_tokens':%d,'prompt_tokens_details':{'cached_tokens':%d}}"
            .formatted(PROMPT_TOKENS * prompts.size(), 2 * choices, cachedTokens);
    List<String> whole = new ArrayList<>();
    for (int i = 0; i < choices; i++) {
      String prompt = prompts.get(i / n).asString("ids");
      List<String> tokens =
          List.of(
              prompt.substring(0, Math.min(8, prompt.length())).replaceAll("\\W", "_"),
              "/" + (body.path("seed").asLong(0) + i % n));
      whole.add("{'index':%d,'text':'%s'}".formatted(i, String.join("", tokens)));
      for (String token : body.path("stream").asBoolean(false) ? tokens : List.<String>of()) {
        request.event("{'id':'%s','choices':[{'index':%d,'text':'%s'}]}".formatted(id, i, token));
      }
    }
    if (!body.path("stream").asBoolean(false)) {
      request.answer(200, "{'id':'%s','choices':%s,%s}".formatted(id, whole, usage));
      return;
    }
    if (body.at("/stream_options/include_usage").asBoolean(false)) {
      request.event("{'id':'%s','choices':[],%s}".formatted(id, usage));
    }
    request.event("[DONE]");
    request.end();
  }

  protected static boolean isBatch(JsonNode body) {
    return body.path("prompt").path(0).isString() || body.path("prompt").path(0).isArray();
  }

  protected static List<JsonNode> prompts(JsonNode body) {
    return isBatch(body)
        ? body.get("prompt").valueStream().toList()
        : List.of(body.has("prompt") ? body.get("prompt") : body.at("/messages/0/content"));
  }

  @Override
  public void close() {
    workers.forEach(StandIn::close);
  }
}
