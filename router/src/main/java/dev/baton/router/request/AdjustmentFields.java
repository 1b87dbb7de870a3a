package dev.baton.router.request;

import dev.baton.protocol.Adjustments;
import dev.baton.router.error.ApiException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The fields of a request that change the logits before a draw. */
final class AdjustmentFields {
  /** Far beyond any useful penalty either way, and no logit overflows within them. */
  private static final double MIN_REPETITION_PENALTY = 0.01;

  private static final double MAX_REPETITION_PENALTY = 100;

  private static final Pattern TOKEN_ID = Pattern.compile("0|[1-9][0-9]{0,8}");

  private AdjustmentFields() {}

  static Adjustments read(Field body, int vocabularySize, SamplingDefaults defaults) {
    return new Adjustments(
        penalty(defaults.field(body, "presence_penalty")),
        penalty(defaults.field(body, "frequency_penalty")),
        defaults
            .field(body, "repetition_penalty")
            .map(AdjustmentFields::repetitionPenalty)
            .orElse(1f),
        body.optional("logit_bias").map(f -> bias(f, vocabularySize)).orElse(Map.of()),
        defaults.field(body, "min_p").map(f -> (float) f.number(0, 1)).orElse(0f),
        body.optional("min_tokens").map(f -> f.integer(0, Integer.MAX_VALUE)).orElse(0));
  }

  private static float penalty(Optional<Field> field) {
    return field
        .map(f -> (float) f.number(-Adjustments.MAX_PENALTY, Adjustments.MAX_PENALTY))
        .orElse(0f);
  }

  private static float repetitionPenalty(Field field) {
    double value = field.json().doubleValueOpt().orElse(Double.NaN);
    if (!(value >= MIN_REPETITION_PENALTY && value <= MAX_REPETITION_PENALTY)) {
      throw field.mismatch(
          "a number from %s to %s".formatted(MIN_REPETITION_PENALTY, MAX_REPETITION_PENALTY));
    }
    return (float) value;
  }

  private static Map<Integer, Float> bias(Field field, int vocabularySize) {
    if (!field.json().isObject()) {
      throw field.mismatch("an object from token ids to numbers");
    }
    if (field.json().size() > Adjustments.MAX_BIASED_TOKENS) {
      throw field.invalid("may have at most %d entries".formatted(Adjustments.MAX_BIASED_TOKENS));
    }
    Map<Integer, Float> bias = new HashMap<>();
    for (String key : field.json().propertyNames()) {
      int id = TOKEN_ID.matcher(key).matches() ? Integer.parseInt(key) : -1;
      if (id < 0 || id >= vocabularySize) {
        throw field.invalid(
            "must have token ids from 0 to %d as its keys, not '%s'"
                .formatted(vocabularySize - 1, ApiException.excerpt(key)));
      }
      field
          .optional(key)
          .ifPresent(
              f -> bias.put(id, (float) f.number(-Adjustments.MAX_BIAS, Adjustments.MAX_BIAS)));
    }
    return bias;
  }
}
