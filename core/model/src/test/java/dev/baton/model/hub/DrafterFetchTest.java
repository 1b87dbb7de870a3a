package dev.baton.model.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.LoadFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrafterFetchTest extends HubFixture {
  @ParameterizedTest
  @CsvSource({
    "eagle3, pytorch_model.bin, false",
    "eagle3-speculators, model.safetensors, false",
    "small, model.safetensors, true"
  })
  void aDrafterComesWithWhatItNeedsAndThenServesOffline(
      String name, String weights, boolean hasTokenizer) throws IOException {
    serve("../drafters/" + name);

    Path snapshot = resolve(MockHub.ID, "main", Hub.Files.DRAFTER);

    assertThat(snapshot.resolve(weights)).hasBinaryContent(hub.files.get(weights));
    assertThat(Files.exists(snapshot.resolve("tokenizer.json"))).isEqualTo(hasTokenizer);
    environment.put("HF_HUB_OFFLINE", "1");
    assertThat(resolve(MockHub.ID, "main", Hub.Files.DRAFTER)).isEqualTo(snapshot);
  }

  @ParameterizedTest
  @CsvSource({"eagle3, pytorch_model.bin", "small, model.safetensors"})
  void aDummyDrafterComesWithoutItsWeights(String name, String weights) throws IOException {
    serve("../drafters/" + name);
    Hub.Files files = Hub.Files.ofDrafter(LoadFormat.DUMMY);

    Path snapshot = resolve(MockHub.ID, "main", files);

    assertThat(snapshot.resolve(weights)).doesNotExist();
    environment.put("HF_HUB_OFFLINE", "1");
    assertThat(resolve(MockHub.ID, "main", files)).isEqualTo(snapshot);
  }
}
