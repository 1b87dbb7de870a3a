package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;

class StartUpTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --baton.disaggregate=sometimes     | 'sometimes' is not a valid value for baton.disaggregate
          --baton.disaggregate=always        | baton.disaggregate is always, so baton.prefill-url must
          --baton.prefill-url=localhost:8100 | baton.prefill-url must look like http://host:port
          --baton.api-key=two words          | baton.api-key must be printable ASCII
          --baton.max-json-depth=0           | baton.max-json-depth must be from 1 to 400
          --baton.port=70000                 | baton.port must be from 0 to 65535
          """)
  void aBadSettingIsNamedInOneLine(String argument, String message) {
    assertThat(failureWith(argument)).startsWith(message).hasLineCount(1);
  }

  private static String failureWith(String argument) {
    String[] arguments = {
      "--baton.model=" + Rig.MODEL, "--baton.decode-url=" + rig.decodes.getFirst().url(), argument
    };
    return RouterApplication.explain(
        catchThrowable(() -> SpringApplication.run(RouterApplication.class, arguments).close()));
  }
}
