package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.SamplingPlan.Drawn;
import dev.baton.engine.SamplingPlan.Row;
import dev.baton.engine.SamplingPlan.Stuck;
import dev.baton.engine.backend.LogitBias;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Penalties;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.backend.TokenMask;
import dev.baton.engine.grammar.GrammarException;
import dev.baton.engine.grammar.Grammars;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Generation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out the rules for each row of a pass, while the device computes its logits. The engine's
 * thread uses it.
 */
final class LogitsProcessor {
  /** What a sequence keeps from pass to pass. The key stands for it in the back end's counts. */
  record State(LogitBias bias, TokenFilter filter, Object key) {}

  private final Grammars grammars;
  private final int vocabSize;

  /** No more than a pass has had rows. The latest plan holds the first {@link #masksUsed}. */
  private final List<TokenMask> masks = new ArrayList<>();

  private int masksUsed;

  LogitsProcessor(Vocabulary vocabulary, int vocabSize) {
    this.vocabSize = vocabSize;
    grammars = new Grammars(vocabulary, vocabSize, Grammars.MAX_CACHED_BYTES);
  }

  /**
   * The sequences have all their tokens up to the pass's. The plan holds until the next is made.
   *
   * @param wanted false for a sequence that has ended since the pass was queued
   */
  SamplingPlan plan(ScheduledBatch batch, Predicate<Sequence> wanted) {
    masksUsed = 0;
    List<Row> rows = new ArrayList<>();
    for (Sequence sequence : batch.sequences()) {
      List<Slice> slices = batch.slicesOf(sequence);
      int draws = slices.getFirst().draw() == null ? 0 : slices.size();
      if (draws == 0 || !wanted.test(sequence) || isPlain(sequence.job().generation())) {
        rows.addAll(Collections.nCopies(draws, Drawn.PLAIN));
      } else {
        addRows(sequence, draws, rows);
      }
    }
    return new SamplingPlan(rows);
  }

  /** The first row follows the sequence's own tokens, and each later one a guess more. */
  private void addRows(Sequence sequence, int draws, List<Row> rows) {
    State state = sequence.logitsState(this::newState);
    int guesses = 0;
    try {
      for (TokenFilter filter = state.filter; guesses < draws; guesses++) {
        filter = guesses == 1 ? filter.fork() : filter;
        TokenFilter.Allowed allowed =
            filter.after(sequence.tokens(), sequence.length() + guesses, this::spareMask);
        LogitsRules rules =
            new LogitsRules(
                rows.size(),
                state.bias,
                penalties(sequence, state.key, guesses),
                allowed.mask(),
                sequence.job().generation().topLogprobs());
        rows.add(new Drawn(rules, allowed.ends()));
      }
    } catch (GrammarException stuck) {
      rows.addAll(
          Collections.nCopies(draws - guesses, new Stuck(requireNonNull(stuck.getMessage()))));
    }
  }

  private static boolean isPlain(Generation generation) {
    return generation.grammar() == null
        && generation.topLogprobs() == null
        && generation.sampling().adjustments().equals(Adjustments.NONE);
  }

  private State newState(Generation generation) {
    return new State(
        LogitBias.of(generation.sampling().adjustments().logitBias()),
        TokenFilter.of(generation, grammars, vocabSize),
        new Object());
  }

  private static @Nullable Penalties penalties(Sequence sequence, Object key, int guesses) {
    Generation generation = sequence.job().generation();
    Adjustments rules = generation.sampling().adjustments();
    if (rules.repetitionPenalty() == 1
        && rules.frequencyPenalty() == 0
        && rules.presencePenalty() == 0) {
      return null;
    }
    int length = sequence.length();
    return new Penalties(
        rules.repetitionPenalty(),
        rules.frequencyPenalty(),
        rules.presencePenalty(),
        new Penalties.History(key, sequence.tokens(), generation.promptLength(), length),
        Arrays.copyOfRange(sequence.tokens(), length, length + guesses));
  }

  private TokenMask spareMask() {
    if (masksUsed == masks.size()) {
      masks.add(TokenMask.empty(vocabSize));
    }
    return masks.get(masksUsed++);
  }
}
