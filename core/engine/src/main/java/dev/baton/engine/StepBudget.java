package dev.baton.engine;

import dev.baton.engine.backend.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much prompt one batch may still take: up to the cap on its rows, and within the gap limit if
 * the {@link GapPolicy} keeps that.
 */
final class StepBudget {
  private final ScheduledBatch batch;
  private final GapPolicy policy;
  private final PromptBacklog backlog;
  private int freeRows;
  private boolean decided;
  private @Nullable StepRoom room;

  /**
   * @param batch has a row for each sequence that decodes, and nothing else yet
   */
  StepBudget(ScheduledBatch batch, int maxRows, GapPolicy policy, PromptBacklog backlog) {
    this.batch = batch;
    this.policy = policy;
    this.backlog = backlog;
    freeRows = maxRows - batch.rows();
  }

  /** Whether a further prompt could start. */
  boolean hasRoom() {
    return freeRows > 0;
  }

  /** Adds as much of the prompt to the batch as there is room for, which may be nothing. */
  void schedule(Sequence prompt) {
    if (freeRows <= 0) {
      return;
    }
    int from = prompt.nextPosition();
    if (!decided) {
      decided = true;
      room = policy.roomBeside(batch, prompt, freeRows, backlog);
    }
    int wanted = Math.min(freeRows, prompt.length() - from);
    int rows = room == null ? wanted : room.chunk(from, wanted);
    if (rows > 0) {
      Slice chunk = prompt.nextSlice(rows);
      batch.put(prompt, List.of(chunk));
      freeRows -= chunk.length();
      if (room != null) {
        room.add(chunk);
        batch.limitTo(room);
      }
    }
    // What a chunk leaves is not worth a further tile. A prompt too deep for any leaves all.
    if (room != null && rows < wanted && (rows > 0 || room.chunk(0, 1) == 0)) {
      freeRows = 0;
    }
  }

  /** The batch is complete. */
  void close() {
    if (decided && room == null) {
      policy.countLongGaps(batch);
    }
  }
}
