package dev.baton.router.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.SchemaException;
import dev.baton.text.schema.SchemaLimits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

@Tag("slow")
class SchemaFuzzTest {
  private static final Path SAMPLES = Path.of(System.getProperty("baton.root"), "testdata/schemas");

  /** The bounds work alike at any size, and are met sooner. */
  private static final SchemaLimits LIMITS = new SchemaLimits(32, 50_000);

  private final List<JsonNode> schemas =
      Stream.of("pydantic.json", "zod.json")
          .flatMap(file -> JsonMapper.shared().readTree(SAMPLES.resolve(file)).valueStream())
          .map(example -> example.get("schema"))
          .toList();

  @Test
  void aDamagedSchemaCompilesOrIsRefused() {
    Fuzz.run(
        500,
        mutator -> mutator.json(mutator.pick(schemas)),
        bytes -> read(bytes).ifPresent(SchemaFuzzTest::compile),
        SchemaException.class);
  }

  @Test
  void aDamagedPatternCompilesOrIsRefused() {
    List<String> patterns =
        schemas.stream()
            .flatMap(schema -> schema.findValuesAsString("pattern").stream())
            .distinct()
            .toList();
    List<String> spares =
        new ArrayList<>(
            List.of(
                "( ) [ ] ^ $ | * . \\ - (?! (?= (?< {999999999} {9,1} \\p{L} \\u{10ffff} \\ud83d \\1 😀"
                    .split(" ", -1)));
    spares.addAll(
        List.of("(".repeat(1000), "a?".repeat(1500), "(|)".repeat(40), "(a|$)?".repeat(40)));
    Fuzz.run(
        500,
        mutator ->
            String.join("", mutator.splice(List.of(mutator.pick(patterns).split("", -1)), spares))
                .getBytes(UTF_8),
        bytes ->
            compile(JsonNodeFactory.instance.objectNode().put("pattern", new String(bytes, UTF_8))),
        SchemaException.class);
  }

  private static Optional<JsonNode> read(byte[] text) {
    try {
      return Optional.of(JsonMapper.shared().readTree(text));
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  private static void compile(JsonNode schema) {
    GrammarBuilder builder = new GrammarBuilder(LIMITS);
    builder.build(builder.json(schema));
  }
}
