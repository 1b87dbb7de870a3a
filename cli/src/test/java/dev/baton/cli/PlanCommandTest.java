package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PlanCommandTest {
  /** The first version of the file, as users have it. */
  private static final String STEP_TIMES =
      """
      {"version": 1,
       "subject": {"model": "org/tiny", "revision": "main", "device": "CPU", "deviceName": "cpu", "threads": 2},
       "sizes": {"maxModelLen": 2048, "blockSize": 64, "blockBytes": 1000, "kvBlocks": 64, "maxNumSeqs": 32, "maxNumBatchedTokens": 128},
       "times": {"decodePass": [{"tokens": 0, "millis": 20}, {"tokens": 10, "millis": 30}],
                 "promptPass": [{"tokens": 0, "millis": 20}, {"tokens": 10, "millis": 30}],
                 "decodeAttention": [{"tokens": 0, "millis": 0}, {"tokens": 10, "millis": 0}],
                 "promptAttention": [{"tokens": 0, "millis": 0}, {"tokens": 10, "millis": 0}]}}
      """;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path folder;

  @Test
  void aGivenLayoutIsPredictedWithItsFlagsAndOnlyJsonIsPrinted() throws IOException {
    Path results = folder.resolve("new");

    assertThat(
            plan(
                "--json --prefill=0 --decode=3 --max-num-batched-tokens=16 --kv-blocks=40",
                "--result-dir=" + results))
        .isZero();

    JsonNode plan = Wire.JSON.readTree(out.toString());
    assertThat(plan.path("simulated").booleanValue()).isTrue();
    assertThat(plan.at("/limits/ttftMillis").doubleValue()).isEqualTo(5 * (20 + 64));
    assertThat(plan.at("/layouts/0/summary/ttftMillis/p50").doubleValue()).isBetween(146.5, 147.5);
    assertThat(results.resolve("plan-values.yaml"))
        .content()
        .contains("disaggregate: never", "kv-blocks: 40", "max-num-batched-tokens: 16", "{cpu: 2}");
  }

  @Test
  void aClusterThatChoosesItsRolesGetsValuesWithItsLayoutAndLimits() throws IOException {
    assertThat(plan("--nodes=2 --ttft-limit=500 --gap-limit=62.5", "--result-dir=" + folder))
        .isZero();

    assertThat(out.toString()).contains("2 nodes, roles by the cluster");
    assertThat(folder.resolve("plan-values.yaml"))
        .content()
        .contains(
            "ttftMillis: 500\n",
            "gapMillis: 62.5\n",
            "layout: auto",
            "    node:\n      replicas: 2");
  }

  @Test
  void aSearchThatFindsNothingFails() throws IOException {
    assertThat(plan("--max-nodes=1 --gap-limit=5")).isEqualTo(1);
    assertThat(out.toString()).contains("More nodes cannot help");
  }

  @ParameterizedTest
  @CsvSource({
    "--decode=0, --decode must be",
    "--prefill=0 --disaggregate=always, needs --prefill",
    "--max-nodes=100000, --max-nodes must be",
    "--kv-blocks=1, raise --kv-blocks",
    "--max-num-seqs=0, --max-num-seqs must be",
    "--nodes=0, --nodes must be",
    "--nodes=2 --decode=1, takes no --prefill or --decode",
    "--curve-nodes=1, --curve-nodes must be",
    "--curve-gap-limits=0, --curve-gap-limits must be",
    "--request-rate=0, above 0",
    "--request-rate=1e-7, over a day",
    "--link-gb-per-second=0, --link-gb-per-second must be",
    "--link-gb-per-second=NaN, is not a number"
  })
  void badFlagsAreNamedBeforeAnythingIsSimulated(String flags, String complaint)
      throws IOException {
    assertThat(plan(flags)).isNotZero();
    assertThat(err.toString()).contains(complaint).doesNotContain("Simulated");
  }

  private int plan(String flags, String... more) throws IOException {
    Path steps = Files.writeString(folder.resolve("steps.json"), STEP_TIMES);
    String line =
        "plan --no-curve --num-prompts=10 --random-input-len=64 --random-output-len=4 " + flags;
    String[] args =
        Stream.of(line.split(" "), more, new String[] {"--step-times=" + steps})
            .flatMap(Arrays::stream)
            .toArray(String[]::new);
    return Baton.commandLine(Map.of())
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(args);
  }
}
