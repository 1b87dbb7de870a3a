package dev.baton.engine;

import dev.baton.engine.SamplingPlan.Drawn;
import dev.baton.engine.SamplingPlan.Stuck;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shares out one pass's samples among its sequences, and judges their guesses. */
final class OutputProcessor {
  /**
   * @param ends whether the sequence's grammar is complete, so that the token only marks the end
   */
  record Pick(int position, int token, @Nullable Logprobs logprobs, boolean ends) {}

  private static final String NOTHING_ALLOWED =
      "the answer's format needs a token that is a stop token or that the model lacks";

  private final SamplingPlan plan;
  private final Samples samples;

  // How many of each have been shared out.
  private int rows;
  private int reports;
  private int scores;

  private OutputProcessor(SamplingPlan plan, Samples samples) {
    this.plan = plan;
    this.samples = samples;
  }

  /** An outcome for each sequence of the batch, in order. */
  static List<Outcome> outcomes(ScheduledBatch batch, SamplingPlan plan, Samples samples) {
    OutputProcessor processor = new OutputProcessor(plan, samples);
    List<Outcome> outcomes = new ArrayList<>();
    for (Sequence sequence : batch.sequences()) {
      outcomes.add(processor.next(sequence, batch.slicesOf(sequence)));
    }
    return outcomes;
  }

  /**
   * A guess stands if it is the very token that is picked at its position, so guesses change no
   * answer. Nor do they fail one: a row that is stuck after a guess is left to the next pass.
   */
  private Outcome next(Sequence sequence, List<Slice> slices) {
    Slice first = slices.getFirst();
    int scored = first.scoring() == null ? 0 : first.scoring().length();
    List<Logprobs> own = samples.scores().subList(scores, scores + scored);
    scores += scored;
    if (first.draw() == null) {
      return new Outcome(first.to(), own, List.of(), null);
    }
    SamplingPlan.Row firstRow = plan.rows().get(rows);
    List<Pick> picks = new ArrayList<>();
    boolean goesOn = true;
    for (Slice slice : slices) {
      Pick pick = nextPick(slice.to());
      goesOn = goesOn && (picks.isEmpty() || confirms(picks.getLast(), sequence)) && pick != null;
      if (goesOn) {
        picks.add(pick);
      }
    }
    if (picks.isEmpty()) {
      String reason = firstRow instanceof Stuck stuck ? stuck.reason() : NOTHING_ALLOWED;
      return new Outcome(first.to(), own, picks, reason);
    }
    return new Outcome(picks.getLast().position(), own, picks, null);
  }

  /** Null if the row is stuck, or its mask left nothing to draw. */
  private @Nullable Pick nextPick(int position) {
    int token = samples.tokens()[rows];
    if (!(plan.rows().get(rows++) instanceof Drawn row)) {
      return null;
    }
    Logprobs logprobs = row.hasLogprobs() ? samples.logprobs().get(reports++) : null;
    return row.allows(token) ? new Pick(position, token, logprobs, row.ends()) : null;
  }

  /** Whether the answer goes on, and does so with the guess at the pick's position. */
  private static boolean confirms(Pick pick, Sequence sequence) {
    return pick.token() == sequence.tokens()[pick.position()]
        && !pick.ends()
        && !sequence.stopsAt(pick.token());
  }
}
