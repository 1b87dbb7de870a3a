package dev.baton.engine.backend;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.Penalties.History;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Knows whose token counts each slot of a sampler's table holds. The table is a cache: a sequence
 * that is new to it, as after a hand-off, a preemption or a failover, is counted from its tokens.
 */
public final class CountSlots {
  /** The table itself, on whichever device. */
  public interface Table {
    void clear(int slot);

    void count(int slot, int token, boolean inAnswer);
  }

  /** The slot holds the counts of tokens [0, length). */
  private record Counted(int slot, int length) {}

  private final int vocabSize;
  private final Table table;
  private final Map<Object, Counted> byKey = new HashMap<>();

  /** The lowest free slot is taken first, so no more are used than a pass has had rows. */
  private final BitSet taken = new BitSet();

  /** The table has a slot for each row that a pass may draw. */
  public CountSlots(int vocabSize, Table table) {
    this.vocabSize = vocabSize;
    this.table = table;
  }

  /** Brings the table up to date with these rows' histories. */
  public void update(List<LogitsRules> rows) {
    List<History> histories =
        rows.stream()
            .map(LogitsRules::penalties)
            .filter(Objects::nonNull)
            .map(Penalties::history)
            .toList();
    if (!histories.stream().allMatch(history -> byKey.containsKey(history.key()))) {
      byKey.keySet().retainAll(histories.stream().map(History::key).collect(Collectors.toSet()));
      taken.clear();
      byKey.values().forEach(counted -> taken.set(counted.slot));
    }
    histories.forEach(this::count);
  }

  /** For a history of the latest update. */
  public int slotOf(History history) {
    return requireNonNull(byKey.get(history.key())).slot;
  }

  private void count(History history) {
    Counted known = byKey.computeIfAbsent(history.key(), _ -> takeSlot());
    for (int at = known.length; at < history.length(); at++) {
      int token = Objects.checkIndex(history.tokens()[at], vocabSize);
      table.count(known.slot, token, at >= history.promptLength());
    }
    byKey.put(history.key(), new Counted(known.slot, history.length()));
  }

  private Counted takeSlot() {
    int slot = taken.nextClearBit(0);
    taken.set(slot);
    table.clear(slot);
    return new Counted(slot, 0);
  }
}
