package dev.baton.engine.cpu;

import dev.baton.engine.backend.CountSlots;
import dev.baton.engine.backend.LogitBias;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Penalties;
import java.util.List;

/** Changes rows of logits in place, by their {@link LogitsRules}. */
final class CpuLogitsProcessor implements CountSlots.Table {
  private final int size;

  /** Rows of ints, as {@link Penalties} describes them. */
  private final Matrix counts;

  private final CountSlots slots;

  CpuLogitsProcessor(Scratch scratch, int vocabSize, int maxRows) {
    size = vocabSize;
    counts = scratch.untouched(maxRows, vocabSize);
    slots = new CountSlots(vocabSize, this);
  }

  /** Comes before any of these rows is processed. */
  void prepare(List<LogitsRules> rules) {
    slots.update(rules);
  }

  /** Threads may process several rows at once, each with a {@code spare} row of its own. */
  void process(long logits, LogitsRules rules, long spare) {
    LogitBias bias = rules.bias();
    for (int i = 0; i < bias.size(); i++) {
      Raw.set(logits, bias.tokens()[i], Raw.get(logits, bias.tokens()[i]) + bias.values()[i]);
    }
    if (rules.penalties() != null) {
      penalize(logits, rules.penalties(), spare);
    }
    if (rules.allowed() != null) {
      mask(logits, rules.allowed().words());
    }
  }

  @Override
  public void clear(int slot) {
    Raw.fill(counts.row(slot), 0, size, 0);
  }

  @Override
  public void count(int slot, int token, boolean inAnswer) {
    add(counts.row(slot), token, inAnswer);
  }

  private static void add(long row, int token, boolean inAnswer) {
    int before = Raw.getInt(row, token);
    Raw.setInt(row, token, inAnswer ? before + Penalties.IN_ANSWER : before | Penalties.IN_PROMPT);
  }

  private void penalize(long logits, Penalties penalties, long spare) {
    Raw.copy(counts.row(slots.slotOf(penalties.history())), spare, size);
    for (int guess : penalties.guesses()) {
      add(spare, guess, true);
    }
    for (int id = 0; id < size; id++) {
      int count = Raw.getInt(spare, id);
      if (count != 0) {
        Raw.set(logits, id, penalties.apply(Raw.get(logits, id), count));
      }
    }
  }

  private void mask(long logits, long[] allowed) {
    for (int word = 0; word < allowed.length; word++) {
      for (long banned = ~allowed[word]; banned != 0; banned &= banned - 1) {
        int id = word * Long.SIZE + Long.numberOfTrailingZeros(banned);
        if (id < size) {
          Raw.set(logits, id, Float.NEGATIVE_INFINITY);
        }
      }
    }
  }
}
