package dev.baton.it;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Five made-up minutes of what two routers report, on which promtool runs a scaler's queries. */
final class Readings {
  private static final int PLACES = 32;

  private final Map<String, String> series = new HashMap<>();
  private String job = "baton";
  private String pool = "default";
  private int nodes;

  /** What follows is of this release and pool, which has had no request yet. */
  Readings of(String job, String pool) {
    this.job = job;
    this.pool = pool;
    gauge("requests_queued", "", 0).gauge("requests_in_flight", "", 0);
    return rate("generated_tokens_total", "", 0).requests(200, 0).requests(429, 0);
  }

  Readings nodes(int count, String role, int running, int waiting, int percentHeld) {
    for (int i = 0; i < count; i++) {
      String node = "url='%d',role='%s',".formatted(nodes++, role);
      gauge("node_state", node + "state='ready'", 1);
      gauge("node_max_sequences", node, PLACES);
      gauge("node_requests_running", node, running);
      gauge("node_requests_waiting", node, waiting);
      gauge("node_queued_prompt_tokens", node, role.equals("prefill") ? 1024 * waiting : 0);
      gauge("node_blocks", node + "state='held'", percentHeld);
      gauge("node_blocks", node + "state='free'", 100 - percentHeld);
      gauge("node_idle_step_seconds", node, 0.01);
    }
    return this;
  }

  Readings requests(int status, double perSecond) {
    return rate("requests_total", "status='%d'".formatted(status), perSecond);
  }

  /** So many requests are in that phase at each router. */
  Readings inPhase(String phase, double requests) {
    return rate("phase_seconds_sum", "phase='%s'".formatted(phase), requests);
  }

  /** Half of all requests miss that limit. */
  Readings missing(String limit) {
    rate("judged_requests_total", "missed='none'", 1);
    return rate("judged_requests_total", "missed='%s'".formatted(limit), 1);
  }

  Readings gauge(String name, String labels, double value) {
    return put(name, labels, value + "+0x20");
  }

  Readings rate(String name, String labels, double perSecond) {
    return put(name, labels, "0+" + 15 * perSecond + "x20");
  }

  Readings put(String name, String labels, String values) {
    for (String router : List.of("a", "b")) {
      series.put(
          "baton_%s{namespace='llm',job='%s',pool='%s',instance='%s',%s}"
              .formatted(name, job, pool, router, labels),
          values);
    }
    return this;
  }

  /** The triggers that are not named must ask for the other number, or with null give nothing. */
  void assertPods(Scaler scaler, Map<String, Integer> named, Integer others, Path folder)
      throws IOException {
    List<Object> checks = new ArrayList<>();
    Map<String, String> queries = scaler.pods();
    if (!queries.keySet().containsAll(named.keySet())) {
      throw new AssertionError("the triggers are " + queries.keySet());
    }
    queries.forEach((trigger, query) -> {
      Integer pods = named.getOrDefault(trigger, others);
      List<?> samples = pods == null ? List.of() : List.of(Map.of("value", pods));
      checks.add(
          Map.of("expr", query + " # " + trigger, "eval_time", "5m", "exp_samples", samples));
    });
    List<?> inputs =
        series.entrySet().stream()
            .map(one -> Map.of("series", one.getKey(), "values", one.getValue()))
            .toList();
    Map<String, ?> test =
        Map.of("interval", "15s", "input_series", inputs, "promql_expr_test", checks);
    String text = Wire.JSON.writeValueAsString(Map.of("tests", List.of(test)));
    Path file = Files.writeString(folder.resolve("test.yaml"), text);
    DeployTools.run(Prometheus.program("promtool", "test", "rules", file.toString()));
  }
}
