package dev.baton.engine;

import static dev.baton.engine.DraftingNode.FOLDERS;
import static dev.baton.engine.DraftingNode.choose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class DrafterChoiceTest {
  @Test
  void ngramMayBeTypedAnyhowAndABlankIsNoDrafter() {
    assertThat(choose(" NGram\n")).contains(new DrafterChoice.Ngram());
    assertThat(choose(" ")).isEmpty();
  }

  @Test
  void aNameThatIsNothingIsToldWhatTheFlagTakes() {
    assertThatThrownBy(() -> choose("n-gram"))
        .hasMessageStartingWith("--speculate takes ngram")
        .hasMessageContaining("n-gram");
  }

  @Test
  void aModelWithAnotherVocabularyIsRefused() {
    assertThatThrownBy(() -> choose(FOLDERS.resolve("../models/llama2").toString()))
        .hasMessageContaining("does not share the model's vocabulary");
  }
}
