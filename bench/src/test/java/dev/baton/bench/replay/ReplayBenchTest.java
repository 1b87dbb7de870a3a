package dev.baton.bench.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.Report;
import dev.baton.bench.load.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayBenchTest {
  private static final ReplayBench.Setup SETUP = new ReplayBench.Setup(2, 2, 16_384, 1);
  private static final String LINE =
      "{\"timestamp\": %s, \"input_length\": %d, \"output_length\": 2, \"hash_ids\": %s}\n";
  private static final String FIRST = LINE.formatted(0, 4096, List.of(1, 2, 3, 4, 5, 6, 7, 8));
  private static final String FOLLOW_UP =
      LINE.formatted(1000, 4196, List.of(1, 2, 3, 4, 5, 6, 7, 8, 9));

  @TempDir Path folder;

  @Test
  void aFollowUpHitsThePooledCacheAndEveryRuleThatLooksForIt() throws IOException {
    Map<String, Double> figures = replay(FIRST + FOLLOW_UP, "");
    for (String name :
        List.of(
            "one pooled cache",
            "Baton",
            "Baton (always remote)",
            "Dynamo",
            "Dynamo (local prefill)",
            "SGLang")) {
      assertThat(figures).containsEntry(name + ": hit rate", 100.0 * 4096 / (4096 + 4196));
    }
    assertThat(figures)
        .containsEntry("round robin: hit rate", 0.0)
        .containsEntry("least loaded: hit rate", 0.0);
    assertThat(figures.get("Baton: first token, p99")).isBetween(85.2 + 107.0 / 16, 104.0);
  }

  @Test
  void theOrderOfLinesTheirEndingsAndTheClocksOriginChangeNothing() throws IOException {
    String later = FOLLOW_UP.replace(": 1000,", ": 1700000001000.0,");
    String earlier = FIRST.replace(": 0,", ": 1700000000000, \"user\": \"é\",");
    String untidy = ("\uFEFF" + later + "\n" + earlier).replace("\n", "\r\n");
    assertThat(replay(untidy, "SGLang")).isEqualTo(replay(FIRST + FOLLOW_UP, "SGLang"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2023-11-16 18:15:46,374,44 | line 2: it is not JSON
          {"timestamp": 0} | line 2: input_length must be
          {"input_length": 1, "output_length": 1, "hash_ids": [1]} | line 2: timestamp must be
          {"timestamp": 0, "input_length": 513, "output_length": 1, "hash_ids": [1]} | must list 2
          {"timestamp": 0, "input_length": 1, "output_length": 20000, "hash_ids": [1]} | holds 16384
          """)
  void aLineThatCannotBeReplayedIsExplained(String line, String message) {
    assertThatThrownBy(() -> replay(FIRST + line, "")).hasMessageContaining(message);
  }

  @Test
  void thePooledCacheDropsTheEndOfTheOldestPromptFirst() {
    PooledCache pool = new PooledCache(3, 512);
    pool.serve(request(1));
    pool.serve(request(2));
    assertThat(pool.serve(request(1))).isEqualTo(512);
  }

  private static Request request(long id) {
    return new Request(Duration.ZERO, List.of(new Request.Span(id, 1025)), 1);
  }

  private Map<String, Double> replay(String trace, String only) throws IOException {
    Path file = Files.writeString(folder.resolve("trace.jsonl"), trace);
    return ReplayBench.run(file, SETUP, Pattern.compile(only), _ -> {}).rows().stream()
        .collect(Collectors.toMap(Report.Row::name, Report.Row::value));
  }
}
