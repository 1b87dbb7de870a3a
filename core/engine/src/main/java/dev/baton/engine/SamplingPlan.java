package dev.baton.engine;

import dev.baton.engine.backend.LogitsRules;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a pass is sampled.
 *
 * @param rows one for each slice that has a draw
 */
record SamplingPlan(List<Row> rows) {
  sealed interface Row {}

  /**
   * @param rules null if the draw needs none
   * @param ends whether the grammar is complete, so that the token only marks the end
   */
  record Drawn(@Nullable LogitsRules rules, boolean ends) implements Row {
    static final Drawn PLAIN = new Drawn(null, false);

    boolean allows(int token) {
      return rules == null || rules.allowed() == null || rules.allowed().has(token);
    }

    boolean hasLogprobs() {
      return rules != null && rules.topLogprobs() != null;
    }
  }

  /** The answer's grammar lets it go no further, so the row's pick means nothing. */
  record Stuck(String reason) implements Row {}

  /** What the back end is given. */
  List<LogitsRules> rules() {
    List<LogitsRules> all = new ArrayList<>();
    for (Row row : rows) {
      if (row instanceof Drawn drawn && drawn.rules != null) {
        all.add(drawn.rules);
      }
    }
    return all;
  }
}
