package dev.baton.cli.up;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class NodeCountsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --port 0                         | 0 | 0 | 1 | 1
          --nodes 1                        | 0 | 1 | 0 | 0
          --disaggregate never             | 0 | 0 | 0 | 1
          --port 0                         | 1 | 1 | 0 | 0
          --port 0                         | 8 | 8 | 0 | 0
          --nodes 3                        | 1 | 3 | 0 | 0
          --disaggregate never             | 4 | 4 | 0 | 0
          --disaggregate always            | 1 | 0 | 1 | 1
          --disaggregate always            | 4 | 4 | 0 | 0
          --prefill 1                      | 1 | 0 | 1 | 1
          --prefill 0                      | 8 | 0 | 0 | 1
          --decode 2                       | 8 | 0 | 1 | 2
          --decode 2 --disaggregate never  | 8 | 0 | 0 | 2
          --decode-devices 1,2             | 8 | 0 | 1 | 1
          """)
  void theFlagsAndTheDevicesDecideTheNodes(
      String flags, int places, int flexible, int prefills, int decodes) {
    assertThat(resolve(flags, places))
        .isEqualTo(new NodeCounts.Counts(flexible, prefills, decodes));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --nodes 2 --prefill 1            | --prefill pins them
          --nodes 2 --decode 1             | --decode pins them
          --nodes 2 --prefill-devices 0    | --prefill-devices pins them
          --nodes 0                        | --nodes must be at least 1
          --nodes 1 --disaggregate always  | needs --nodes 2 or more
          --decode 0                       | --decode must be at least 1
          """)
  void flagsThatConflictAreNamed(String flags, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resolve(flags, 2))
        .withMessageContaining(message);
  }

  private static NodeCounts.Counts resolve(String flags, int places) {
    UpCommand up = new UpCommand();
    new CommandLine(up).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(flags.split(" "));
    return up.counts.resolve(up.router.disaggregate, up.splits.firstGiven(), places);
  }
}
