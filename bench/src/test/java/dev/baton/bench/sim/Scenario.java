package dev.baton.bench.sim;

import dev.baton.bench.sim.node.Seams;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.Slice;
import dev.baton.handoff.HandoffLimits;
import dev.baton.handoff.service.NodeLimits;
import dev.baton.routing.RoutingSettings;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * The cluster that a seed draws. It is tiny and slow, so that a few dozen requests fill its pools
 * and are under way when a fault comes.
 */
record Scenario(
    Fleet fleet,
    NodeLimits limits,
    RoutingSettings routing,
    int routers,
    int requests,
    Seams.PassFate poison,
    Set<Mishap> mishaps) {
  /** A router has heard every node by then, and has seen their links open. */
  static final Duration WARM_UP = Duration.ofMillis(1600);

  /** Requests and mishaps come for so long. */
  static final Duration STORM = Duration.ofSeconds(10);

  static final int VOCABULARY = 64;

  /** Too short for some answers to end in place. */
  static final Duration HASTY_DRAIN = Duration.ofSeconds(3);

  private record Speeds(long passNanos, long tokenNanos, double gbPerSecond) implements Costs {
    @Override
    public Duration pass(List<Slice> batch) {
      return Duration.ofNanos(
          passNanos + tokenNanos * batch.stream().mapToInt(Slice::length).sum());
    }

    @Override
    public double gbPerSecond(int prefillIndex, int decodeIndex) {
      return gbPerSecond / (1 + (prefillIndex + decodeIndex) % 2);
    }
  }

  static Scenario draw(RandomGenerator random) {
    int blockSize = random.nextInt(1, 9);
    int longest = random.nextInt(6, 17);
    List<KvGroup> groups = groups(random, blockSize, longest);
    int held = groups.getFirst().blocksHeld(longest * blockSize, blockSize);
    boolean rolesChange = random.nextInt(5) < 2;
    Fleet.Nodes prefill =
        nodes(
            random,
            rolesChange
                ? oneOf(random, 0, 0, 0, 1)
                : random.nextInt(8) == 0 ? 0 : random.nextInt(1, 3),
            held);
    Fleet.Nodes decode =
        nodes(random, rolesChange ? oneOf(random, 2, 2, 3, 3) : oneOf(random, 1, 2, 2, 3, 3), held);
    int flexible = rolesChange ? decode.count() - oneOf(random, 0, 0, 0, 1) : 0;
    Costs costs =
        new Speeds(
            random.nextLong(5_000_000, 50_000_000),
            random.nextLong(100_000, 3_000_000),
            random.nextDouble(0.05, 2));
    HandoffLimits handoff =
        new HandoffLimits(
            Duration.ofMillis(oneOf(random, 500, 500, 1000, 10_000)),
            Duration.ofSeconds(oneOf(random, 2, 5)),
            Duration.ofSeconds(oneOf(random, 1, 3)),
            HandoffLimits.DEFAULT.reservation());
    Disaggregation when =
        prefill.count() + flexible == 0
            ? oneOf(random, Disaggregation.AUTO, Disaggregation.NEVER)
            : oneOf(random, Disaggregation.AUTO, Disaggregation.ALWAYS, Disaggregation.ALWAYS);
    RoutingSettings usual = RoutingSettings.of(when);

    return new Scenario(
        new Fleet(prefill, decode, blockSize, groups, longest * blockSize, costs, flexible),
        new NodeLimits(
            handoff, Duration.ofSeconds(2), oneOf(random, HASTY_DRAIN, Duration.ofMinutes(1))),
        new RoutingSettings(
            when,
            oneOf(random, 4, 1024, 1024),
            usual.queueWait(),
            usual.outageWait(),
            usual.maxAttempts()),
        rolesChange ? oneOf(random, 1, 2, 2) : random.nextInt(1, 3),
        random.nextInt(8, 32),
        oneOf(random, Seams.PassFate.THROWS, Seams.PassFate.HANGS),
        mishaps(random, rolesChange));
  }

  /** Half of all models have a window: on every layer, or beside a full group and short of room. */
  private static List<KvGroup> groups(RandomGenerator random, int blockSize, int longest) {
    KvGroup full = KvGroup.unsized(null, 1 << 20);
    KvGroup windowed = KvGroup.unsized(random.nextInt(2, 3 + 4 * blockSize), 3 << 19);
    int held = windowed.blocksHeld(longest * blockSize, blockSize);
    return switch (random.nextInt(4)) {
      case 0 -> List.of(windowed);
      case 1 -> List.of(full, windowed.withBlocks(random.nextInt(held, 4 * held)));
      default -> List.of(full);
    };
  }

  /** Often only one or two kinds, since each kind excuses some failures. */
  private static Set<Mishap> mishaps(RandomGenerator random, boolean rolesChange) {
    Set<Mishap> mishaps = EnumSet.allOf(Mishap.class);
    double share = oneOf(random, 0.05, 0.2, 0.5);
    mishaps.removeIf(_ -> random.nextDouble() > share);
    mishaps.add(
        oneOf(random, Mishap.DRAIN, Mishap.FREEZE_PAST_LEASE, oneOf(random, Mishap.values())));
    if (rolesChange && random.nextBoolean()) {
      mishaps.add(Mishap.ROLE_ORDER);
    }
    return mishaps;
  }

  /** Beside flexible nodes, a second router may have another {@code --disaggregate}. */
  RoutingSettings routing(int router) {
    if (router == 0 || fleet.flexible() == 0 || requests % 3 != 0) {
      return routing;
    }
    Disaggregation other =
        routing.disaggregation() == Disaggregation.ALWAYS
            ? Disaggregation.AUTO
            : Disaggregation.NEVER;
    return new RoutingSettings(
        other,
        routing.maxQueued(),
        routing.queueWait(),
        routing.outageWait(),
        routing.maxAttempts());
  }

  boolean speculates() {
    return requests % 2 == 0;
  }

  boolean has(Mishap mishap) {
    return mishaps.contains(mishap);
  }

  private static Fleet.Nodes nodes(RandomGenerator random, int count, int longest) {
    return new Fleet.Nodes(
        count,
        random.nextInt(longest, oneOf(random, 2, 6) * longest),
        random.nextInt(8, 40),
        random.nextInt(2, 9));
  }

  @SafeVarargs
  private static <T> T oneOf(RandomGenerator random, T... options) {
    return options[random.nextInt(options.length)];
  }
}
