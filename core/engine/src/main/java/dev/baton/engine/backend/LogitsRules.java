package dev.baton.engine.backend;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Generation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one row of logits needs beyond its {@link SamplingParams}. The bias, the penalties and the
 * mask change it in that order, before the draw.
 *
 * @param row which of the pass's draws it is
 * @param allowed null allows every token
 * @param topLogprobs how many alternatives to report with the pick's log-probability, from the
 *     logits before any change; null for no report
 */
public record LogitsRules(
    int row,
    LogitBias bias,
    @Nullable Penalties penalties,
    @Nullable TokenMask allowed,
    @Nullable Integer topLogprobs) {

  public boolean changesLogits() {
    return bias.size() > 0 || penalties != null || allowed != null;
  }

  /** Samplers use bare addresses, so every index is checked here. Rows must ascend. */
  public static void check(List<LogitsRules> all, int rows, int vocabSize) {
    for (int i = 0; i < all.size(); i++) {
      LogitsRules rules = all.get(i);
      Objects.checkFromToIndex(i == 0 ? 0 : all.get(i - 1).row + 1, rules.row, rows - 1);
      checkTokens(rules.bias.tokens(), Adjustments.MAX_BIASED_TOKENS, vocabSize);
      if (rules.penalties != null) {
        checkTokens(rules.penalties.guesses(), Penalties.MAX_GUESSES, vocabSize);
      }
      if (rules.allowed != null && rules.allowed.words().length != TokenMask.wordsFor(vocabSize)) {
        throw new IllegalArgumentException("a mask is not as wide as the logits");
      }
      if (rules.topLogprobs != null) {
        Objects.checkFromToIndex(0, rules.topLogprobs, Generation.MAX_TOP_LOGPROBS);
      }
    }
  }

  private static void checkTokens(int[] tokens, int most, int vocabSize) {
    Objects.checkFromToIndex(0, tokens.length, most);
    for (int token : tokens) {
      Objects.checkIndex(token, vocabSize);
    }
  }
}
