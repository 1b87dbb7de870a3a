package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drafters for models with windows. A model that drafts for itself has windows too. */
class WindowedDraftersTest {
  private static final Generation REQUEST =
      new Generation(
          new AttemptId("test", 0),
          new Random(1).ints(90, 40, 43).toArray(),
          40,
          new int[0],
          Sampling.GREEDY,
          2);

  @ParameterizedTest
  @CsvSource({"mistral, ngram", "mistral, ../models/mistral", "gemma3, ../models/gemma3"})
  void guessesChangeNoAnswerAndAreTheSameAfterAHandOff(String name, String drafter) {
    check(name, drafter);
  }

  @Test
  void soAreThoseOfAnEagleHead(@TempDir Path head) throws IOException {
    Path original = DraftingNode.FOLDERS.resolve("eagle3");
    Files.copy(original.resolve("pytorch_model.bin"), head.resolve("pytorch_model.bin"));
    String taps = "{\"eagle_aux_hidden_state_layer_ids\": [1, 3, 5],";
    Files.writeString(
        head.resolve("config.json"),
        taps + Files.readString(original.resolve("config.json")).substring(1));

    check("gemma3", head.toString());
  }

  private static void check(String name, String drafter) {
    ModelFolder model = ModelFolder.open(Reference.TESTDATA.resolve("models").resolve(name));
    List<Placement> stages = Placement.whole(new HostDevice(), model.config().layers());
    try (Weights weights = model.mapWeights();
        DraftingNode plain = new DraftingNode(model, weights, "", 12, stages, 1);
        DraftingNode lender = new DraftingNode(model, weights, drafter, 12, stages, 4);
        DraftingNode node = new DraftingNode(model, weights, drafter, 12, stages, 4)) {
      List<Token> expected = plain.run(REQUEST);

      assertThat(lender.run(REQUEST)).isEqualTo(expected);
      assertThat(node.pullFrom(lender, REQUEST, RetryContext.NONE)).isEqualTo(expected);

      assertThat(node.drafts).isNotEmpty().isEqualTo(lender.drafts);
      assertThat(node.engine.stats().promptTokensComputed()).isZero();
    }
  }
}
