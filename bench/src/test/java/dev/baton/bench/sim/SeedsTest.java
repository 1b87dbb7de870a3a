package dev.baton.bench.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** See docs/simulation.md. */
@Tag("slow")
class SeedsTest {
  private static final int SEEDS = Integer.getInteger("baton.sim.seeds", 1000);
  private static final long FIRST = Long.getLong("baton.sim.first", 0);

  /** Of the seeds, at least this share must reach each mishap and sighting. */
  private static final double RAREST = 0.005;

  /** Nodes log each link that they cannot open. Held here, since loggers are kept weakly. */
  private static final Logger LOG = Logger.getLogger("dev.baton");

  @BeforeAll
  static void silence() {
    LOG.setLevel(Level.OFF);
  }

  @AfterAll
  static void speak() {
    LOG.setLevel(null);
  }

  @Test
  void everySeedKeepsEveryPromise() {
    Map<Enum<?>, Integer> seedsWith = new HashMap<>();
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      play(seed, Lie.NONE).counts.keySet().forEach(kind -> seedsWith.merge(kind, 1, Integer::sum));
    }
    assertThat(Stream.<Enum<?>>concat(Stream.of(Mishap.values()), Stream.of(Sighting.values())))
        .allSatisfy(kind ->
            assertThat(seedsWith.getOrDefault(kind, 0))
                .as("seeds with %s", kind)
                .isGreaterThanOrEqualTo((int) (SEEDS * RAREST)));
  }

  @Test
  void aSeedReplaysEventForEvent() {
    assertThat(digests()).doesNotHaveDuplicates().isEqualTo(digests());
  }

  @Test
  void withoutTheLeaseCheckWrongKvIsRead() {
    assertWrongKv(Lie.NO_LEASE_CHECK);
  }

  @Test
  void withoutTheQuarantineWrongKvIsRead() {
    assertWrongKv(Lie.NO_QUARANTINE);
  }

  /** A lie may break some other promise first, but each seed that fails must need the lie. */
  private static void assertWrongKv(Lie lie) {
    assertThat(LongStream.range(0, 1000).anyMatch(seed -> endsInWrongKv(seed, lie))).isTrue();
  }

  private static boolean endsInWrongKv(long seed, Lie lie) {
    Throwable failure = catchThrowable(() -> play(seed, lie));
    if (failure == null) {
      return false;
    }
    assertThat(failure)
        .hasMessageContaining("-Dbaton.sim.first=" + seed)
        .hasCauseInstanceOf(Violation.class);
    assertThatNoException().isThrownBy(() -> play(seed, Lie.NONE));
    return ((Violation) failure.getCause()).promise == Violation.Promise.KV_IS_WHOLE_AND_VALID;
  }

  private static List<Long> digests() {
    return LongStream.range(0, 40).mapToObj(seed -> play(seed, Lie.NONE).digest()).toList();
  }

  private static Journal play(long seed, Lie lie) {
    try {
      return new Run(seed, lie, SEEDS == 1).play();
    } catch (Violation | RuntimeException e) {
      throw new AssertionError(
          ("seed %d: %s%nReplay it, with its journal: ./baton test -pl bench -am"
                  + " -Dtest='SeedsTest#every*'"
                  + " -Dbaton.sim.first=%d -Dbaton.sim.seeds=1")
              .formatted(seed, e.getMessage(), seed),
          e);
    }
  }
}
