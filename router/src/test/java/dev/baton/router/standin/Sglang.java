package dev.baton.router.standin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Role;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * SGLang. Neither worker answers until both are in the request's room, and a client that leaves
 * aborts every request whose id starts with its own.
 */
public final class Sglang extends Engine {
  public static final int BOOTSTRAP_PORT = 9123;

  private static final List<String> FIELDS =
      List.of("bootstrap_host", "bootstrap_port", "bootstrap_room");

  private final Map<String, CompletableFuture<String>> rooms = new ConcurrentHashMap<>();
  private final Map<Exchange, String> rids = new ConcurrentHashMap<>();
  private final Set<Exchange> aborted = ConcurrentHashMap.newKeySet();

  public Sglang(String model, String key, Role... roles) {
    super(model, key, roles);
  }

  @Override
  protected void check(Role role, Exchange request) {
    ObjectNode body = request.body();
    rids.put(request, body.path("rid").asString("1" + UUID.randomUUID()));
    assertThat(body.propertyNames())
        .filteredOn(name -> name.matches("(?i).*(_transfer_|bootstrap_|_rank).*"))
        .containsExactlyInAnyOrderElementsOf(FIELDS);
    if (request.route.equals("/v1/messages")) { // whose body's fields it ignores
      FIELDS.forEach(field ->
          assertThat(request.headers)
              .containsEntry("x-override-" + field.replace('_', '-'), body.get(field).asString()));
    }
    assertThat(body.path("n").asInt(1)).as("the samples in one room").isEqualTo(1);
    assertThat(values(body, "bootstrap_host"))
        .allMatch(host -> host.stringValue().equals("127.0.0.1"));
    assertThat(values(body, "bootstrap_port")).allMatch(port -> port.intValue() == BOOTSTRAP_PORT);
    for (JsonNode room : values(body, "bootstrap_room")) {
      assertThat(room.longValue()).isPositive();
      assertThat(seat(role, room).complete(request.text)).as("the room is new").isTrue();
    }
  }

  /** Returns once the other worker has the same request. */
  public void meet(Exchange request) {
    JsonNode room = values(request.body(), "bootstrap_room").getFirst();
    for (Role role : Role.values()) {
      assertThat(seat(role, room).orTimeout(1, TimeUnit.MINUTES).join()).isEqualTo(request.text);
    }
  }

  @Override
  public void nextDecode(Script script) {
    next(
        Role.DECODE,
        request -> {
          meet(request);
          script.run(request);
        });
  }

  @Override
  public void usual(Role role, Exchange request) throws IOException {
    meet(request);
    if (aborted.remove(request)) {
      request.answer(400, "{'message':'aborted'}");
    } else {
      generate(request, 0);
    }
  }

  public void abortOnLeaving(Exchange request) throws IOException {
    request.awaitLeaving();
    String prefix = rids.getOrDefault(request, "");
    rids.forEach((other, rid) -> {
      if (rid.startsWith(prefix)) {
        aborted.add(other);
      }
    });
  }

  @Override
  public void reset() {
    super.reset();
    rids.clear();
    aborted.clear();
  }

  private CompletableFuture<String> seat(Role role, JsonNode room) {
    return rooms.computeIfAbsent(role + " " + room, _ -> new CompletableFuture<>());
  }

  private static List<JsonNode> values(JsonNode body, String field) {
    JsonNode value = body.get(field);
    assertThat(value.isArray()).isEqualTo(isBatch(body));
    List<JsonNode> values = value.isArray() ? value.valueStream().toList() : List.of(value);
    assertThat(values).hasSameSizeAs(prompts(body));
    return values;
  }
}
