package dev.baton.routing.load;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Every open link's rate, arranged by lender so that placing a request reads one short row. */
final class Links {
  /** What a link that has carried nothing yet is taken for. It is high, so that it gets tried. */
  private static final float UNMEASURED_GB_PER_SECOND = 100;

  /** A link that is avoided is not measured. After so long idle it counts as the fastest. */
  private static final Duration RATE_LIFE = Duration.ofMinutes(1);

  /** A decode node tries three times in so long to mend a link that has ended. */
  private static final Duration MENDING = Duration.ofSeconds(5);

  /** All that a link has carried, and since when that has not grown. */
  private record Traffic(long bytes, long sinceNanos) {}

  /** A link counts only between equal fingerprints, so its row is filed under both. */
  private record Lender(String id, Fingerprint fingerprint) {}

  /** One lender's links, by the slots of the decode nodes. */
  static final class Row {
    private final Lender lender;
    private final BitSet open = new BitSet();
    private float[] gbPerSecond = new float[0];
    private boolean owned;
    private OptionalLong brokeNanos = OptionalLong.empty();

    private Row(Lender lender) {
      this.lender = lender;
    }

    boolean reaches(int slot) {
      return open.get(slot);
    }

    boolean reachesAny(BitSet slots) {
      return open.intersects(slots);
    }

    boolean hasJustBroken(long nowNanos) {
      return brokeNanos.isPresent() && nowNanos - brokeNanos.getAsLong() < MENDING.toNanos();
    }

    double gbPerSecond(int slot) {
      return gbPerSecond[slot];
    }

    private void open(int slot, double rate) {
      if (slot >= gbPerSecond.length) {
        gbPerSecond = Arrays.copyOf(gbPerSecond, slot + slot / 4 + 1);
      }
      gbPerSecond[slot] = rate > 0 ? (float) rate : UNMEASURED_GB_PER_SECOND;
      open.set(slot);
    }
  }

  private final Map<Lender, Row> rows = new HashMap<>();
  private final Map<Integer, Map<Row, Traffic>> rowsBySlot = new HashMap<>();
  private final Map<String, Double> fastestByTransport = new HashMap<>();
  private double fastest;

  /** The row may be there already: a decode node's report can come before its lender's. */
  Row adopt(NodeStatus lender) {
    Row row = rows.computeIfAbsent(new Lender(lender.id(), lender.fingerprint()), Row::new);
    row.owned = true;
    return row;
  }

  void abandon(Row row) {
    row.owned = false;
    dropIfUnused(row);
  }

  void reported(int slot, NodeStatus decode, long nowNanos) {
    Map<Row, Traffic> before = rowsBySlot.getOrDefault(slot, Map.of());
    closeAll(slot);
    Map<Row, Traffic> inbound = new HashMap<>();
    for (LinkStatus link : decode.links()) {
      if (link.state() == LinkStatus.State.OPEN) {
        Row row = rows.computeIfAbsent(new Lender(link.from(), decode.fingerprint()), Row::new);
        Traffic last = before.get(row);
        Traffic traffic =
            last != null && last.bytes() == link.bytes()
                ? last
                : new Traffic(link.bytes(), nowNanos);
        row.open(slot, expectedRate(link, nowNanos - traffic.sinceNanos()));
        inbound.put(row, traffic);
      }
    }
    rowsBySlot.put(slot, inbound);
    for (Row row : before.keySet()) {
      if (!inbound.containsKey(row)) {
        row.brokeNanos = OptionalLong.of(nowNanos);
      }
    }
  }

  /**
   * Until KV has crossed, the rate is that of one probe by cold code, which may be far too low. The
   * link would then never be used, so it counts as the best of its transport.
   */
  private double expectedRate(LinkStatus link, long idleNanos) {
    double rate = link.gbPerSecond();
    if (rate == 0) {
      return 0;
    }
    fastest = Math.max(fastest, rate);
    double bestAlike = fastestByTransport.merge(String.valueOf(link.transport()), rate, Math::max);
    if (idleNanos >= RATE_LIFE.toNanos()) {
      return fastest;
    }
    return link.bytes() == 0 ? bestAlike : rate;
  }

  void closeAll(int slot) {
    for (Row row : rowsBySlot.getOrDefault(slot, Map.of()).keySet()) {
      row.open.clear(slot);
      dropIfUnused(row);
    }
    rowsBySlot.remove(slot);
  }

  private void dropIfUnused(Row row) {
    if (!row.owned && row.open.isEmpty()) {
      rows.remove(row.lender);
    }
  }
}
