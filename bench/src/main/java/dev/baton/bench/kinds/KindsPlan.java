package dev.baton.bench.kinds;

import static dev.baton.bench.kinds.RequestKind.MAX_ANSWER_TOKENS;

import java.util.List;
import java.util.regex.Pattern;

/**
 * How much to measure.
 *
 * @param only is found in the name of each kind to time, and in {@link #SCORING} to time that
 * @param promptTokens the lengths of the prompts to score
 */
public record KindsPlan(
    Pattern only, int streams, int answerTokens, List<Integer> promptTokens, int rounds) {
  static final String SCORING = "scoring";

  public KindsPlan {
    promptTokens = only.matcher(SCORING).find() ? List.copyOf(promptTokens) : List.of();
    if (streams < 1 || rounds < 1 || promptTokens.stream().anyMatch(tokens -> tokens < 1)) {
      throw new IllegalArgumentException("--streams, --rounds and --prompt-len must be 1 or more");
    }
    if (answerTokens < 2 || answerTokens > MAX_ANSWER_TOKENS) {
      throw new IllegalArgumentException("--output-len must be from 2 to " + MAX_ANSWER_TOKENS);
    }
    List<String> names = RequestKind.all().stream().map(RequestKind::name).toList();
    if (promptTokens.isEmpty() && names.stream().noneMatch(only.asPredicate())) {
      throw new IllegalArgumentException(
          "--kinds matches none of %s and %s".formatted(String.join(", ", names), SCORING));
    }
  }

  List<RequestKind> kinds() {
    return RequestKind.all().stream().filter(kind -> only.matcher(kind.name()).find()).toList();
  }
}
