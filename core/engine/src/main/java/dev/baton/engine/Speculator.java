package dev.baton.engine;

import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.draft.Progress;
import dev.baton.engine.draft.Speculation;
import dev.baton.protocol.Drafts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/**
 * Adds a drafter's guesses to batches. Guesses take only the room that a batch and the pool have
 * left, so they never hold up or preempt a sequence.
 */
final class Speculator {
  private final Speculation speculation;
  private final EngineLimits limits;

  /** The cache group under whose block numbers the drafter keeps its state, if it has any. */
  private final int group;

  private Drafts drafts = Drafts.NONE;

  Speculator(Speculation speculation, EngineLimits limits, int group) {
    this.group = group;
    this.speculation = speculation;
    this.limits = limits;
  }

  Drafts drafts() {
    return drafts;
  }

  /** Gives decoding sequences one more slice for each guess, oldest first. */
  void extend(ScheduledBatch batch) {
    int rows = batch.rows();
    int slices = batch.slices().size();
    int room =
        batch.guessesInTime(
            Math.min(
                limits.maxBatchTokens() - rows,
                limits.maxSequences() + Speculation.EXTRA_SLICES - slices));
    SequencedMap<Sequence, DraftRequest> requests = new LinkedHashMap<>();
    for (Sequence sequence : batch.sequences()) {
      if (sequence.isDecoding() && !sequence.isLent()) {
        int best = speculation.bestLength(sequence.acceptance().odds(), rows);
        DraftRequest request = sequence.draftRequest(Math.min(best, room), group);
        if (request.count() > 0) {
          requests.put(sequence, request);
          room -= request.count();
        }
      }
    }
    int[] guessed = speculation.drafter().draft(List.copyOf(requests.values()));
    int next = 0;
    for (Sequence sequence : requests.keySet()) {
      batch.put(sequence, sequence.slicesToVerify(guessed[next++]));
    }
  }

  /** Takes the batch's outcomes, in its order, before the sequences do. */
  void settle(ScheduledBatch batch, List<Outcome> outcomes) {
    List<Progress> progress = new ArrayList<>();
    int row = 0;
    for (Sequence sequence : batch.sequences()) {
      Slice first = batch.slicesOf(sequence).getFirst();
      int computed = outcomes.get(progress.size()).computed();
      if (sequence.isDecoding()) {
        count(sequence, batch.slicesOf(sequence).size() - 1, computed - first.to());
        sequence.tables().trim(computed);
      }
      Slice kept = new Slice(first.tokens(), first.from(), computed, first.table(group), null);
      progress.add(new Progress(kept, row, sequence.isLent(), sequence.draftProgress()));
      row += batch.rowsOf(sequence);
    }
    speculation.drafter().follow(progress);
  }

  private void count(Sequence sequence, int drafted, int accepted) {
    sequence.acceptance().record(drafted, accepted);
    drafts = drafts.plus(drafted, accepted);
  }
}
