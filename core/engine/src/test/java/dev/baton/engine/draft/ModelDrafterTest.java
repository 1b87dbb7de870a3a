package dev.baton.engine.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Sampling;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModelDrafterTest {
  private static final ModelFolder SMALL =
      ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/drafters/small"));
  private static final int VOCABULARY = SMALL.config().vocabSize();

  @Test
  void anIdPastItsOwnVocabularyIsReadAsZeroAndLeftInTheText() {
    assertThat(draft(VOCABULARY + 8, 5, VOCABULARY + 3, 9))
        .startsWith(5, VOCABULARY + 3, 9)
        .endsWith(Arrays.copyOfRange(draft(VOCABULARY + 8, 5, 0, 9), 3, 7));
  }

  @Test
  void aDraftEndsBeforeAnIdThatTheModelLacks() {
    int[] whole = draft(VOCABULARY, 5, 0, 9);
    int greatest = Arrays.stream(whole, 3, 7).max().orElseThrow();

    assertThat(draft(greatest, 5, 0, 9))
        .isEqualTo(Arrays.stream(whole).takeWhile(id -> id != greatest).toArray());
  }

  /** The text with up to four guesses, in passes of two positions. */
  private static int[] draft(int modelVocabSize, int... text) {
    Weights weights = SMALL.mapWeights();
    Backend backend =
        Backends.open(weights, new HostDevice(), new BackendSettings(16, 1, 1, 2, 1, 16, 1));
    try (Drafter drafter = new ModelDrafter(backend, weights, SMALL.config(), 2, modelVocabSize)) {
      int[] tokens = Arrays.copyOf(text, text.length + 4);
      DraftRequest request =
          new DraftRequest(
              tokens, text.length, 4, new int[1], Sampling.GREEDY, new DraftProgress());
      return Arrays.copyOf(tokens, text.length + drafter.draft(List.of(request))[0]);
    }
  }
}
