package dev.baton.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes to the model's logits before a draw, with vLLM's meaning and in its order: the mask of
 * {@code minTokens}, the bias, the repetition penalty, the other two penalties, and {@code minP}.
 * Reported log-probabilities are those from before any of them.
 *
 * @param presencePenalty from -2 to 2; taken once from each token that the answer holds
 * @param frequencyPenalty from -2 to 2; taken from a token for each time that the answer holds it
 * @param repetitionPenalty above 0, and 1 for none; divides the positive logits and multiplies the
 *     negative ones of the tokens in the prompt or the answer
 * @param logitBias from -100 to 100, added by token id. A node refuses an id that its model lacks
 *     as {@link Failure#INVALID}.
 * @param minP from 0 to 1; drops the tokens that are less likely than this share of the likeliest,
 *     after temperature and before top-k and top-p
 * @param minTokens no stop token is drawn while the answer is shorter. It counts from {@link
 *     Generation#promptLength}, so every attempt carries the same value.
 * @param thinkingBudget null for none. A token that it forces overrides all the others.
 */
public record Adjustments(
    float presencePenalty,
    float frequencyPenalty,
    float repetitionPenalty,
    Map<Integer, Float> logitBias,
    float minP,
    int minTokens,
    @Nullable ThinkingBudget thinkingBudget) {

  /** The OpenAI API's own limits, either side of zero. */
  public static final int MAX_PENALTY = 2;

  public static final int MAX_BIAS = 100;

  /** The bias travels with every choice's order, and to the device for every token. */
  public static final int MAX_BIASED_TOKENS = 1024;

  public static final Adjustments NONE = new Adjustments(0, 0, 1, Map.of(), 0, 0);

  public Adjustments {
    logitBias = Map.copyOf(logitBias);
    requireWithin(MAX_PENALTY, presencePenalty, "presencePenalty");
    requireWithin(MAX_PENALTY, frequencyPenalty, "frequencyPenalty");
    require(
        repetitionPenalty > 0 && Float.isFinite(repetitionPenalty),
        "repetitionPenalty must be finite and above 0");
    require(logitBias.size() <= MAX_BIASED_TOKENS, "logitBias has too many entries");
    logitBias.forEach((id, bias) -> {
      require(id >= 0, "logitBias must not have a negative token id");
      requireWithin(MAX_BIAS, bias, "logitBias");
    });
    require(minP >= 0 && minP <= 1, "minP must be from 0 to 1");
    require(minTokens >= 0, "minTokens must not be negative");
  }

  /** With no thinking budget. */
  public Adjustments(
      float presencePenalty,
      float frequencyPenalty,
      float repetitionPenalty,
      Map<Integer, Float> logitBias,
      float minP,
      int minTokens) {
    this(presencePenalty, frequencyPenalty, repetitionPenalty, logitBias, minP, minTokens, null);
  }

  public Adjustments withThinkingBudget(@Nullable ThinkingBudget budget) {
    return new Adjustments(
        presencePenalty, frequencyPenalty, repetitionPenalty, logitBias, minP, minTokens, budget);
  }

  private static void requireWithin(int limit, float value, String name) {
    if (!(Math.abs(value) <= limit)) {
      throw new IllegalArgumentException("%s must be from -%d to %d".formatted(name, limit, limit));
    }
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
