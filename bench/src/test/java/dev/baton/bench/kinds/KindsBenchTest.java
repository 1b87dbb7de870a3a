package dev.baton.bench.kinds;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.baton.bench.Report;
import dev.baton.bench.kinds.RequestKind.Form;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class KindsBenchTest {
  private static final long SECOND = 1_000_000_000;

  private final List<String> notices = new ArrayList<>();

  @Test
  void eachKindIsAShareOfThePlainRate() throws IOException {
    assertThat(measure("plain|schema|tool|scoring", 0))
        .containsExactlyInAnyOrderEntriesOf(
            Map.of(
                "the plain rate", 4.0,
                "plain, in all", 1.0,
                "plain, in one", 1.0,
                "schema, in all", 0.2,
                "schema, in one", 0.5,
                "a plain prompt of 10 tokens", 10.0,
                "scoring 10 tokens", 3.0));
    assertThat(notices)
        .containsExactly("Left out forced tool: no tools", "Left out scoring 99 tokens: too long");
  }

  @Test
  void anAnswerThatEndsEarlyStopsTheRun() {
    assertThatThrownBy(() -> measure("schema", 1))
        .hasMessage("with schema, an answer had 8 tokens in place of 9");
  }

  @Test
  void aPatternThatMatchesNothingGetsTheNames() {
    assertThatThrownBy(() -> measure("penalties", 0)).hasMessageContaining("repetition_penalty");
  }

  @Test
  void tokensCountOnlyWhileEveryStreamRuns() {
    Progress early = new Progress();
    early.reached(1, 0);
    early.reached(2, 2 * SECOND);
    early.reached(12, 4 * SECOND);
    early.reached(12, 9 * SECOND);
    Progress late = new Progress();
    late.reached(0, SECOND);
    late.reached(1, 2 * SECOND);
    late.reached(13, 6 * SECOND);

    assertThat(Progress.tokensPerSecond(List.of(early, late))).isCloseTo(5 + 3, within(1e-6));
  }

  @Test
  void aStallCountsButEventsThatAreOnlyLateHardlyDo() {
    Progress stalled = new Progress();
    Progress late = new Progress();
    for (int token = 1; token <= 100; token++) {
      stalled.reached(token, (token > 50 ? token + 3 : token) * SECOND);
      late.reached(token, Math.max(token * SECOND, 4 * SECOND + token));
    }

    assertThat(Progress.tokensPerSecond(List.of(stalled))).isLessThan(0.97);
    assertThat(Progress.tokensPerSecond(List.of(late))).isCloseTo(1, within(0.002));
  }

  private Map<String, Double> measure(String only, int missingTokens) throws IOException {
    KindsPlan plan = new KindsPlan(Pattern.compile(only), 4, 9, List.of(10, 99), 3);
    return KindsBench.run("paper", new Paper(missingTokens), plan, notices::add).rows().stream()
        .collect(toMap(Report.Row::name, row -> Math.round(row.value() * 1000) / 1000.0));
  }

  /** A step takes a second, and another for each schema. */
  private record Paper(int missingTokens) implements Subject {
    @Override
    public Optional<String> obstacle(RequestKind kind) {
      return Optional.of("no tools").filter(_ -> kind.form() == Form.TOOL);
    }

    @Override
    public Optional<String> obstacle(int promptTokens) {
      return Optional.of("too long").filter(_ -> promptTokens > 10);
    }

    @Override
    public List<Progress> stream(List<RequestKind> kinds, int answerTokens, long firstSeed) {
      long step = SECOND * (1 + kinds.stream().filter(it -> it.form() == Form.SCHEMA).count());
      Progress progress = new Progress();
      for (int token = 1; token <= answerTokens - missingTokens; token++) {
        progress.reached(token, token * step);
      }
      return kinds.stream().map(_ -> progress).toList();
    }

    @Override
    public double promptMillis(int tokens, boolean scored) {
      return scored ? 3 * tokens : tokens;
    }
  }
}
