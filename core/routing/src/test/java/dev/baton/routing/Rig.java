package dev.baton.routing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Generation;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.routing.cluster.Fitness;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.Site;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One router over fake nodes and a clock that the test moves. All links start open. */
final class Rig {
  final Routing routing;
  final List<Move> moves = new ArrayList<>();
  private final Map<String, FakeNode> nodes = new LinkedHashMap<>();
  private final Map<String, CountingGate> gates = new HashMap<>();
  private long nanos;
  private int calls;

  Rig(Disaggregation policy, String... names) {
    this(RoutingSettings.of(policy), names);
  }

  Rig(RoutingSettings settings, String... names) {
    routing =
        new Routing(
            new Fitness("tokenizer", FakeNode.IDENTITY),
            settings,
            () -> nanos,
            peer -> gate(peer.id()));
    list(names);
  }

  /** Equal seeds give prompts of which the shorter begins the longer. */
  static int[] prompt(long seed, int tokens) {
    return new SplittableRandom(seed).ints(tokens, 0, 50_000).toArray();
  }

  static int[] extended(int[] prefix, long seed, int tokens) {
    return IntStream.concat(IntStream.of(prefix), IntStream.of(prompt(seed, tokens))).toArray();
  }

  void list(String... names) {
    List<FakeNode> listed =
        Stream.of(names).map(name -> nodes.computeIfAbsent(name, FakeNode::new)).toList();
    for (FakeNode decode : withRole(listed, Role.DECODE).toList()) {
      withRole(listed, Role.PREFILL).forEach(prefill -> decode.openLink(prefill.id, 50));
    }
    routing.list(
        withRole(listed, Role.PREFILL).map(node -> node.url).toList(),
        withRole(listed, Role.DECODE).map(node -> node.url).toList());
    poll();
  }

  FakeNode node(String name) {
    return requireNonNull(nodes.get(name));
  }

  CountingGate gate(String id) {
    return gates.computeIfAbsent(id, _ -> new CountingGate());
  }

  Member member(String name) {
    return routing.cluster().find(node(name).url).orElseThrow();
  }

  long nanos() {
    return nanos;
  }

  /** Changes a node, and has the router hear of it. */
  void change(String name, Consumer<FakeNode> change) {
    change.accept(node(name));
    poll();
  }

  void kill(String name) {
    node(name).answers = false;
    routing.refused(node(name).url, nanos);
  }

  void restart(String name, String id) {
    change(
        name,
        node -> {
          node.id = id;
          node.state = NodeState.READY;
          node.answers = true;
          node.nextCacheEvent = 0;
        });
  }

  void cache(String name, int[] prompt) {
    FakeNode node = node(name);
    List<BlockHash> hashes = BlockHash.chain(prompt, FakeNode.BLOCK);
    CacheEvent event = new CacheEvent(node.id, node.nextCacheEvent++, hashes, List.of(), true);
    assertThat(routing.cached(node.url, event)).isTrue();
  }

  void poll() {
    nodes.values().stream()
        .filter(node -> node.answers)
        .forEach(node -> routing.heard(node.url, node.status(), nanos));
  }

  /** Polls and ticks all the while. */
  void pass(Duration time) {
    for (long tick = 0; tick < time.dividedBy(Routing.TICK); tick++) {
      skip(Routing.TICK);
      poll();
      moves.addAll(routing.tick());
    }
  }

  /** The router does nothing meanwhile. */
  void skip(Duration time) {
    nanos += time.toNanos();
  }

  /** A prompt that shares nothing with any other. */
  Call submit(int tokens) {
    return submit(prompt(-1L - calls, tokens));
  }

  Call submit(int[] prompt) {
    return submit(request(prompt), 0, null);
  }

  Call submit(Generation request, int priority, @Nullable Site site) {
    return new Call(routing.open(request, Origin.of(request, priority), site));
  }

  /** The choices of one request, each with a prompt of its own. */
  List<Call> submitAll(Origin origin, int choices, int tokens) {
    return Stream.generate(() -> request(prompt(-1L - calls, tokens)))
        .limit(choices)
        .map(request -> new Call(routing.open(request, origin, null)))
        .toList();
  }

  Generation request(int[] prompt) {
    AttemptId id = new AttemptId("choice-" + calls++, 0);
    return new Generation(id, prompt, 100, new int[0], new Sampling(1, 0, 1, 42, 0), null);
  }

  private static Stream<FakeNode> withRole(List<FakeNode> nodes, Role role) {
    return nodes.stream().filter(node -> node.role == role);
  }
}
