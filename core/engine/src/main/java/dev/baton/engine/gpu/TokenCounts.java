package dev.baton.engine.gpu;

import dev.baton.engine.backend.CountSlots;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Penalties;
import dev.baton.engine.gpu.sampling.LogitsKernels;
import java.util.List;

/** The table of {@link CountSlots} on a GPU. A step sends it only each sequence's new token. */
final class TokenCounts implements CountSlots.Table {
  /** The ints of an Occurrence in logits.cu. */
  private static final int FIELDS = 3;

  /** A longer history is counted in several launches. */
  static final int MAX_OCCURRENCES = 1 << 16;

  static final long MAX_BYTES = (long) MAX_OCCURRENCES * FIELDS * Integer.BYTES;

  private final SampleMemory memory;
  private final LogitsKernels kernels;
  private final StructUploader uploader;
  private final CountSlots slots;
  private final int[] pending = new int[MAX_OCCURRENCES * FIELDS];
  private int filled;

  TokenCounts(SampleMemory memory, LogitsKernels kernels, StructUploader uploader) {
    this.memory = memory;
    this.kernels = kernels;
    this.uploader = uploader;
    slots = new CountSlots(memory.vocabulary(), this);
  }

  /** Queues what brings the table up to date for these rows. */
  void update(List<LogitsRules> rules) {
    slots.update(rules);
    flush();
  }

  long addressOf(Penalties.History history) {
    return memory.countsOf(slots.slotOf(history));
  }

  @Override
  public void clear(int slot) {
    kernels.clearCounts(memory.countsOf(slot));
  }

  @Override
  public void count(int slot, int token, boolean inAnswer) {
    if (filled == pending.length) {
      flush();
    }
    pending[filled++] = slot;
    pending[filled++] = token;
    pending[filled++] = inAnswer ? 1 : 0;
  }

  private void flush() {
    if (filled > 0) {
      long occurrences = uploader.send(structs -> structs.ints(pending, filled)).address();
      kernels.countTokens(occurrences, filled / FIELDS, memory.counts().address());
      filled = 0;
    }
  }
}
