package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.text.schema.SchemaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A random draw from JSONSchemaBench, whose {@code data} folder the property names. */
@EnabledIfSystemProperty(named = JsonSchemaBenchTest.FOLDER, matches = ".+")
class JsonSchemaBenchTest {
  static final String FOLDER = "baton.schemas";
  private static final int SKIPPED = Integer.getInteger("baton.schemas.skip", 0);
  private static final int DRAWN = Integer.getInteger("baton.schemas.count", 300);
  private static final int ATTEMPTS = Integer.getInteger("baton.schemas.answers", 10);

  @Test
  void nearlyAllAreAcceptedAndEveryFinishedAnswerValidates() throws IOException {
    List<Path> drawn = draw();
    List<Path> failed = new ArrayList<>();
    int refused = 0;
    int answers = 0;
    int unanswered = 0;
    for (Path file : drawn) {
      JsonNode schema = JsonMapper.shared().readTree(file);
      try {
        int finished =
            Schemas.validateAnswers(schema, Speaker.TINY, "ab-1.0/A_", ATTEMPTS, new Random(1));
        answers += finished;
        unanswered += finished == 0 ? 1 : 0;
      } catch (SchemaException refusal) {
        refused++;
        System.out.println("refused " + file + ": " + refusal.getMessage());
      } catch (AssertionError | RuntimeException failure) {
        failed.add(file);
        System.out.println("failed " + file + ": " + failure);
      }
    }
    System.out.printf(
        "accepted %d of %d; %d answers validate; %d schemas had no finished answer%n",
        drawn.size() - refused, drawn.size(), answers, unanswered);
    assertThat(failed).isEmpty();
    assertThat(100 * refused).isLessThanOrEqualTo(3 * drawn.size());
  }

  private static List<Path> draw() throws IOException {
    try (Stream<Path> tree = Files.walk(Path.of(System.getProperty(FOLDER)))) {
      List<Path> files =
          new ArrayList<>(tree.filter(file -> file.toString().endsWith(".json")).sorted().toList());
      Collections.shuffle(files, new Random(1));
      return files.stream().skip(SKIPPED).limit(DRAWN).toList();
    }
  }
}
