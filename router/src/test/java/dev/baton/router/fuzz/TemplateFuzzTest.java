package dev.baton.router.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.text.TemplateException;
import dev.baton.text.jinja.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

@Tag("slow")
class TemplateFuzzTest {
  private static final Path SAMPLES =
      Path.of(System.getProperty("baton.root"), "core/text/src/test/resources/dev/baton/text");
  private static final Pattern PIECE = Pattern.compile("\\{[{%#]|[}%#]}|\\w+|\\s+|(?s:.)");
  private static final Pattern NUMBER = Pattern.compile("\\b\\d+\\b");
  private static final List<String> NUMBERS =
      List.of("0", "-1", "1000000000", "2147483647", "99999999999999999999", "1e999");

  private final List<String> sources =
      List.of(Files.readString(SAMPLES.resolve("constructs.txt")).split("=== .*\n", -1));
  private final Map<String, Object> variables =
      JsonMapper.shared().readValue(SAMPLES.resolve("variables.json"), new TypeReference<>() {});

  TemplateFuzzTest() throws IOException {}

  @Test
  void aDamagedTemplateRendersOrIsRefused() {
    List<String> spares = new ArrayList<>(pieces(String.join("", sources)));
    spares.addAll(List.of("(".repeat(5000), "[".repeat(5000), "{% if 1 %}".repeat(2000), "\0"));
    Fuzz.run(
        1500,
        mutator ->
            String.join("", mutator.splice(pieces(mutator.pick(sources)), spares)).getBytes(UTF_8),
        this::render,
        TemplateException.class);
  }

  @Test
  void noNumberInATemplateSizesAnAllocation() {
    Fuzz.run(
        500,
        mutator ->
            NUMBER
                .matcher(mutator.pick(sources))
                .replaceAll(n -> mutator.pick(List.of(n.group(), n.group(), mutator.pick(NUMBERS))))
                .getBytes(UTF_8),
        this::render,
        TemplateException.class);
  }

  private void render(byte[] source) {
    var _ = new Template(new String(source, UTF_8), Clock.systemUTC()).render(variables);
  }

  private static List<String> pieces(String source) {
    return PIECE.matcher(source).results().map(MatchResult::group).toList();
  }
}
