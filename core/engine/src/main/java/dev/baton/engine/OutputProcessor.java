package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.cpu.HostSampler;
import dev.baton.engine.grammar.Cursor;
import dev.baton.engine.grammar.GrammarException;
import dev.baton.engine.grammar.Grammars;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What requests need from the logits of the last pass. For a plain one it reads none. */
final class OutputProcessor {
  /**
   * @param ends whether the sequence's grammar is complete, so that the token only marks the end
   */
  record Pick(int position, int token, @Nullable Logprobs logprobs, boolean ends) {}

  private final Backend backend;
  private final Grammars grammars;
  private final LogitsProcessor adjuster;
  private final HostSampler sampler;
  private final float[] logits;
  private final float[] adjusted;

  /** Whether {@link #logits} holds the row that is being picked from. */
  private boolean read;

  OutputProcessor(Backend backend, Vocabulary vocabulary, int vocabSize) {
    this.backend = backend;
    grammars = new Grammars(vocabulary, vocabSize, Grammars.MAX_CACHED_BYTES);
    adjuster = new LogitsProcessor(vocabSize);
    sampler = new HostSampler(vocabSize);
    logits = new float[vocabSize];
    adjusted = new float[vocabSize];
  }

  /** Whether picking the token at {@code position} may take more than the back end's draw. */
  static boolean needsLogits(Generation generation, int position) {
    return LogitsProcessor.isNeeded(generation, position)
        || generation.grammar() != null
        || generation.topLogprobs() != null;
  }

  /** An outcome for each sequence of the batch, in order. */
  List<Outcome> read(ScheduledBatch batch, int[] drawn) {
    List<Outcome> outcomes = new ArrayList<>();
    int row = 0;
    for (Sequence sequence : batch.sequences()) {
      List<Slice> slices = batch.slicesOf(sequence);
      outcomes.add(read(sequence, slices, row, drawn));
      for (Slice slice : slices) {
        row += slice.draw() == null ? 0 : 1;
      }
    }
    return outcomes;
  }

  /**
   * Reads one sequence's slices, whose draws start at {@code firstRow}. A guess stands if it is the
   * very token that is picked at its position, so guesses change no answer.
   */
  private Outcome read(Sequence sequence, List<Slice> slices, int firstRow, int[] drawn) {
    List<Logprobs> scores = new ArrayList<>();
    List<Pick> picks = new ArrayList<>();
    int row = firstRow;
    int end = slices.getLast().to();
    for (Slice slice : slices) {
      if (sequence.isScoredBy(slice)) {
        scores.add(score(sequence.job().generation(), slice, row++));
      } else if (slice.draw() != null) {
        try {
          picks.add(pick(sequence, slice, row, drawn[row++]));
        } catch (GrammarException stuck) {
          return new Outcome(slice.to(), scores, picks, requireNonNull(stuck.getMessage()));
        }
        if (slice.to() < end && !confirms(picks.getLast(), sequence, slice)) {
          return new Outcome(slice.to(), scores, picks, null);
        }
      }
    }
    return new Outcome(end, scores, picks, null);
  }

  /** Whether the answer goes on, and does so with the guess that follows the slice. */
  private static boolean confirms(Pick pick, Sequence sequence, Slice slice) {
    return pick.token() == slice.tokens()[slice.to()]
        && !pick.ends()
        && !sequence.stopsAt(pick.token());
  }

  /**
   * The token that follows the slice: {@code drawn}, unless the logits must be adjusted or masked.
   *
   * @throws GrammarException if the answer cannot go on
   */
  private Pick pick(Sequence sequence, Slice slice, int row, int drawn) {
    Generation generation = sequence.job().generation();
    read = false;
    Cursor cursor = sequence.cursor(grammars, slice.to());
    boolean ends = cursor != null && cursor.isComplete();
    boolean adjusts = LogitsProcessor.isNeeded(generation, slice.to());
    int token;
    if (cursor == null) {
      token = adjusts ? redraw(generation, slice, row, null) : drawn;
    } else if (!adjusts && generation.sampling().temperature() == 0 && cursor.allows(drawn)) {
      token = drawn; // The likeliest of all tokens is the likeliest of the allowed ones.
    } else if (ends
        && (LogitsProcessor.masksStops(generation, slice.to()) || cursor.stopToken().isEmpty())) {
      token = cursor.stopToken().orElse(drawn); // The mask would leave nothing to draw.
    } else {
      token = cursor.require(redraw(generation, slice, row, cursor));
    }
    Integer alternatives = generation.topLogprobs();
    return new Pick(
        slice.to(),
        token,
        alternatives == null ? null : LogSoftmax.of(logits(row), token, alternatives),
        ends);
  }

  /** The log-probabilities of the prompt's token that follows the slice. */
  private Logprobs score(Generation generation, Slice slice, int row) {
    backend.readLogits(row, logits);
    return LogSoftmax.of(
        logits, slice.tokens()[slice.to()], requireNonNull(generation.promptLogprobs()));
  }

  private int redraw(Generation generation, Slice slice, int row, @Nullable Cursor mask) {
    if (generation.topLogprobs() == null) {
      backend.readLogits(row, adjusted);
    } else {
      System.arraycopy(logits(row), 0, adjusted, 0, adjusted.length);
    }
    adjuster.adjust(adjusted, generation, slice.tokens(), slice.to(), mask);
    return sampler.pick(adjusted, requireNonNull(slice.draw()));
  }

  private float[] logits(int row) {
    if (!read) {
      backend.readLogits(row, logits);
      read = true;
    }
    return logits;
  }
}
