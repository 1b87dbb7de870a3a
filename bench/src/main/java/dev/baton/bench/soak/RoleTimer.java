package dev.baton.bench.soak;

import dev.baton.bench.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Turns a node that has streams to prefill and back, and times each way up to a whole answer that
 * it has served in the new role. The second router gives the orders, and the streams are the
 * first's.
 */
final class RoleTimer {
  private static final Map<String, Object> PROBE =
      Map.of("prompt", new int[] {20, 21, 22, 23}, "max_tokens", 2, "ignore_eos", true);

  private final Fleet fleet;
  private final Child node;
  private final List<Child> peers;
  private final Operator operator;
  private final List<Double> moving = new ArrayList<>();
  private final List<Double> toPrefill = new ArrayList<>();
  private final List<Double> toDecode = new ArrayList<>();

  /** The peers are all other decode nodes. */
  RoleTimer(Fleet fleet, Child node, List<Child> peers) {
    this.fleet = fleet;
    this.node = node;
    this.peers = peers;
    operator = fleet.operator(fleet.secondRouter);
  }

  /** Cordons leave the node as the only one that can serve a probe. */
  void turnAndTurnBack() throws IOException, InterruptedException {
    String id = operator.id(node);
    ask(); // so that the router's own first request is not what is timed
    operator.command("cordon", List.of(fleet.prefill));
    long ordered = System.nanoTime();
    operator.setRole(id, "prefill");
    fleet.awaitNoStreams(node);
    long moved = System.nanoTime();
    moving.add((moved - ordered) / 1e6);
    toPrefill.add(millisUntilServed(moved, "prefill", id));

    operator.command("uncordon", List.of(fleet.prefill));
    // With no decode node left, a router would turn this one by itself.
    operator.command("cordon", peers.subList(1, peers.size()));
    String lastPeer = operator.id(peers.getFirst());
    ordered = System.nanoTime();
    operator.setRole(id, "decode");
    operator.command("cordon", lastPeer);
    toDecode.add(millisUntilServed(ordered, "decode", id));
    operator.command("uncordon", peers);
  }

  List<Report.Row> rows() {
    return List.of(
        median("turning to prefill: its streams have moved", moving),
        median("turning to prefill: then it has lent a prompt", toPrefill),
        median("turning to decode: it has made an answer", toDecode));
  }

  private double millisUntilServed(long sinceNanos, String role, String id)
      throws IOException, InterruptedException {
    ask();
    double millis = (System.nanoTime() - sinceNanos) / 1e6;
    JsonNode attempts = operator.attempts(1).getFirst();
    if (!attempts.path(attempts.size() - 1).path(role).asString("").equals(id)) {
      throw new IllegalStateException(
          "%s has not served as a %s node: %s".formatted(node.name(), role, attempts));
    }
    return millis;
  }

  private void ask() {
    Map<String, Object> cold = Case.salted(PROBE, "probe " + System.nanoTime());
    String failure =
        new Reception(fleet.http, operator.router(), cold).await(Clients.ANSWER_WAIT).failure();
    if (failure != null) {
      throw new IllegalStateException("a request around a change of role has failed: " + failure);
    }
  }

  private static Report.Row median(String name, List<Double> millis) {
    return Report.Row.median(
        name, millis.stream().mapToDouble(Double::doubleValue).toArray(), "ms");
  }
}
