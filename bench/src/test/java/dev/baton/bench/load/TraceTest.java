package dev.baton.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  private static final String HEADER = "TIMESTAMP,ContextTokens,GeneratedTokens\n";
  private static final String ROWS =
      "2023-11-16 18:15:46.6805900,374,44\n2023-11-16 18:15:50.9951690,1396,109\n";
  private static final List<String> READ = List.of("PT0S 374 44", "PT4.314579S 1396 109");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + ROWS,
        HEADER
            + "2023-11-16 18:15:46.68059,3.74E+02,4.400000000000000000e+01\n2023-11-16 18:15:50.995169,\"1,396E3\",109.000000\n",
        "# exported on Monday\n# "
            + HEADER
            + "// first hour\n"
            + ROWS
            + "#2023-11-16 18:16:00,1,1\n",
        HEADER
            + "2023/11/16 18:15:46.68059,374,44\n"
            + HEADER
            + "2023-11-16 18:15:50.995169,1396,109\n",
        "\tTIMESTAMP\tContextTokens\tGeneratedTokens\n#1\t2023-11-16 18:15:46.68059\t374\t44\n#2\t2023-11-16 18:15:50.995169\t1396\t109\n",
        "\uFEFFTIMESTAMP,ContextTokens,GeneratedTokens\r\n2023-11-16 18:15:46.68059,374,44\r\n,,\r\n2023-11-16 18:15:50.995169,1396,109",
        "My trace;;\n\nTimestamp;Context Tokens;Generated Tokens\n2023-11-16 18:15:46,68059;374,0;44\n2023-11-16 18:15:50,995169;1396;109\n",
        "note,GeneratedTokens,ContextTokens,TIMESTAMP\n\"a, b\",109,\"1396\",2023-11-16T20:15:50.995169+02:00\n,44,374,2023-11-16T18:15:46.68059Z\n",
        "TIMESTAMP\tContextTokens\tGeneratedTokens\n2023-11-16 18:15:46.68059+00:00\t374\t44\n2023-11-16 18:15:50.995169+00:00\t1396\t109\n"
      })
  void anAzureTraceReadsTheSameHoweverItWasSaved(String text) throws IOException {
    assertThat(brief(Trace.read(file(text)))).isEqualTo(READ);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          15:46.7,374,44 | line 2: TIMESTAMP must look like
          11/12/2023 18:15,374,44 | line 2: TIMESTAMP must look like
          2023-11-16 18:15:46,1.000,44 | line 2: ContextTokens must be a whole number in plain digits, not '1.000'
          2023-11-16 18:15:46,3.745E+02,4 | line 2: ContextTokens must be
          2023-11-16 18:15:46,1E+12,4 | line 2: ContextTokens must be
          2023-11-16 18:15:46,374,-4 | line 2: GeneratedTokens must be
          2023-11-16 18:15:46,1,374,44 | line 2: it has 4 cells, and the header has 3
          2023-11-16 18:15:46,374 | line 2: it has 2 cells
          """)
  void aRowThatIsNotPlainIsRefusedByLineAndCause(String row, String message) {
    assertThatThrownBy(() -> Trace.read(file(HEADER + row))).hasMessageContaining(message);
  }

  @Test
  void aFileOfAnotherKindSaysWhatIsWanted() throws IOException {
    Path wide =
        Files.writeString(folder.resolve("wide.csv"), HEADER + ROWS, StandardCharsets.UTF_16);
    assertThatThrownBy(() -> Trace.read(wide)).hasMessageContaining("line 1: it is not UTF-8");
    assertThatThrownBy(() -> Trace.read(file(ROWS)))
        .hasMessageContainingAll("line 1", HEADER.strip());
  }

  @Test
  void commentsAmongJsonLinesAreSkippedAndOtherTextIsNamed() throws IOException {
    String line =
        "{\"timestamp\": 0, \"input_length\": 20, \"output_length\": 5, \"hash_ids\": [1]}\n";
    assertThat(brief(Trace.read(file("// exported on Monday\n" + line + "# end\n"))))
        .containsExactly("PT0S 20 5");
    assertThatThrownBy(() -> Trace.read(file("# note\n" + line.substring(9) + line)))
        .hasMessageContaining("line 2: a trace has a JSON object on each line");
  }

  @Test
  void aCountTakesTheEarliestRequestsWhereverTheyStand() throws IOException {
    assertThat(brief(Trace.read(file(HEADER + "2023-11-16 19:00:00,1,1\n" + ROWS), 2)))
        .isEqualTo(READ);
  }

  @ParameterizedTest
  @CsvSource({"1, 1100, 1024", "0.1, 110, 102", "0.013, 14, 13", "2.5, 2750, 2560"})
  void aSharedPrefixIsScaledWithItsPrompts(double scale, int length, int shared)
      throws IOException {
    String lines =
        """
        {"timestamp": 0, "input_length": 1100, "output_length": 9, "hash_ids": [7, 8, 9]}
        {"timestamp": 5, "input_length": 2000, "output_length": 9, "hash_ids": [7, 8, 10, 11]}
        """;
    List<Request> requests = Trace.read(file(lines)).scaled(scale, 1).requests();
    int[] first = requests.getFirst().prompt(50_000, 1);
    assertThat(first).hasSize(length);
    assertThat(Arrays.mismatch(first, requests.getLast().prompt(50_000, 1))).isEqualTo(shared);
    assertThat(Arrays.mismatch(first, requests.getFirst().prompt(50_000, 2))).isZero();
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("trace"), text);
  }

  private static List<String> brief(Load load) {
    return load.requests().stream()
        .map(r -> r.at() + " " + r.inputTokens() + " " + r.outputTokens())
        .toList();
  }
}
