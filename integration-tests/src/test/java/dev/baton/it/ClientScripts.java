package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Runs scripts with the clients that {@code scripts/client-tools.sh} installs. */
final class ClientScripts {
  /** What the router answered on a route: a JSON body, or the text of a stream. */
  record Answer(String route, int status, String body) {}

  private static final Path TOOLS = Installation.ROOT.resolve(".tools/clients");
  private static final String PYTHON = TOOLS.resolve("bin/python").toString();

  /** The Agents SDK uploads traces by default, and pydantic-ai asks for its latest version. */
  private static final Map<String, String> NO_TELEMETRY =
      Map.of(
          "OPENAI_AGENTS_DISABLE_TRACING", "1",
          "PYDANTIC_AI_NO_VERSION_CHECK", "1",
          "ANTHROPIC_OPEN_TELEMETRY", "false",
          "OTEL_SDK_DISABLED", "true",
          "DO_NOT_TRACK", "1");

  private ClientScripts() {}

  /** Skips the test where there are none, except in CI, where it goes on to fail. */
  static void assumeInstalled() {
    assumeTrue(Files.exists(TOOLS) || System.getenv("CI") != null, "run scripts/client-tools.sh");
  }

  /** The lines that a script under {@code src/test} prints. It sees only these variables. */
  static List<String> run(Map<String, String> variables, String script, String... arguments)
      throws IOException, InterruptedException {
    Path output = Installation.newLog("client-output");
    Path errors = Installation.newLog("client-errors");
    ProcessBuilder command =
        new ProcessBuilder(script.endsWith(".py") ? PYTHON : "node", "src/test/" + script);
    command.command().addAll(List.of(arguments));
    command.environment().keySet().retainAll(List.of("PATH"));
    command.environment().putAll(NO_TELEMETRY);
    command.environment().putAll(variables);
    command.environment().put("NODE_PATH", TOOLS.resolve("node_modules").toString());
    Process process =
        command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
    try {
      assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    } finally {
      process.destroyForcibly();
    }
    return Files.readAllLines(output);
  }

  /** Each body and event fits OpenAI's description, or the types of Anthropic's SDK. */
  static void assertAsPublished(Collection<Answer> answers)
      throws IOException, InterruptedException {
    assertThat(answers).isNotEmpty().allMatch(answer -> answer.status() == 200);
    Path file = Installation.newLog("answers");
    Files.write(file, answers.stream().map(Wire.JSON::writeValueAsString).toList());
    run(Map.of(), "python/published.py", file.toString());
  }
}
