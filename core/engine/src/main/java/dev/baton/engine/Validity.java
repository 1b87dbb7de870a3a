package dev.baton.engine;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Generation;
import dev.baton.protocol.ThinkingBudget;
import java.util.Arrays;
import java.util.Optional;

/** Checks a generation against what only a node knows: its model's vocabulary and length. */
record Validity(EngineLimits limits) {
  /** Why the generation can never be served. Empty if it can. */
  Optional<String> objection(Generation generation) {
    int[] prompt = generation.tokens();
    Adjustments rules = generation.sampling().adjustments();
    if (!generation.fits(limits.maxModelLength())) {
      return Optional.of(
          "a prompt of %d tokens leaves no room to answer within the limit of %d"
              .formatted(prompt.length, limits.maxModelLength()));
    }
    if (!Arrays.stream(prompt).allMatch(this::inVocabulary)) {
      return Optional.of("token ids must be from 0 to " + (limits.vocabSize() - 1));
    }
    if (!rules.logitBias().keySet().stream().allMatch(this::inVocabulary)) {
      return Optional.of("logit_bias: token ids must be from 0 to " + (limits.vocabSize() - 1));
    }
    ThinkingBudget budget = rules.thinkingBudget();
    if (budget != null && !budget.closing().stream().allMatch(this::inVocabulary)) {
      return Optional.of("thinking_token_budget: the model lacks a token that closes a thought");
    }
    if (rules.minTokens() > 0 && coversVocabulary(generation.stopTokens())) {
      return Optional.of("min_tokens cannot be met when every token is a stop token");
    }
    return Optional.empty();
  }

  boolean inVocabulary(int token) {
    return token >= 0 && token < limits.vocabSize();
  }

  private boolean coversVocabulary(int[] tokens) {
    return Arrays.stream(tokens).filter(this::inVocabulary).distinct().count()
        == limits.vocabSize();
  }
}
