package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** A folder with no chat template, whose files disagree on the end of a sequence. */
class BaseModelTest {
  @AutoClose private static Rig rig;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    for (String file : List.of("tokenizer.json", "tokenizer_config.json")) {
      Files.copy(Rig.MODEL.resolve(file), folder.resolve(file));
    }
    JsonMapper json = JsonMapper.shared();
    json.writeValue(
        folder.resolve("config.json"),
        json.readTree(Rig.MODEL.resolve("config.json")).asObject().put("eos_token_id", 7));
    json.writeValue(
        folder.resolve("generation_config.json"), Map.of("eos_token_id", List.of(8, 9)));
    rig = Rig.own("--baton.model=" + folder);
  }

  @Test
  void eachFilesEndOfSequenceStopsTheAnswerUnseen() {
    int letter = rig.spell("a")[0];
    for (int end : List.of(7, 8, 9, rig.eos)) {
      rig.script(says(letter, end, letter));
      Reply reply = rig.complete("");
      assertThat(reply.text()).as("ended by %d", end).isEqualTo("a");
      assertThat(reply.finishReason()).isEqualTo("stop");
    }
  }

  @Test
  void chatSaysWhyItCannotWorkAndCompletionsWork() {
    rig.script(says(rig.spell("ok")));
    assertThat(rig.chat("").error(400, "messages")).contains("no chat template", "/v1/completions");
    assertThat(rig.post("/v1/completions", "{'prompt':'Hi'}").text()).isEqualTo("ok");
  }
}
