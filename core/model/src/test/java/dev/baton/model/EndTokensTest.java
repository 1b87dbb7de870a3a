package dev.baton.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EndTokensTest {
  private TinyModel model;

  @BeforeEach
  void copy(@TempDir Path scratch) throws IOException {
    model = TinyModel.copy("llama3", scratch);
  }

  @Test
  void everyFilesEndCountsAsANumberOrAList() {
    model
        .set("config.json", "'eos_token_id': 7")
        .set("generation_config.json", "'eos_token_id': [8, 9]");
    assertThat(model.open().eosTokens()).containsExactly(7, 8, 9, 399);
    model
        .set("config.json", "'eos_token_id': [5, 6]")
        .set("generation_config.json", "'eos_token_id': 0");
    assertThat(model.open().eosTokens()).containsExactly(0, 5, 6, 399);
  }

  @Test
  void theTokenizersEndAloneIsEnoughAlsoAsAnObject() throws IOException {
    Files.delete(model.file("generation_config.json"));
    model.set("config.json", "'eos_token_id': null");
    model.set("tokenizer_config.json", "'eos_token': {'content': '<|end_header_id|>'}");
    assertThat(model.open().eosTokens()).containsExactly(398);
  }

  @Test
  void anOlderFolderNamesItsTokensInTheSpecialTokensMap() throws IOException {
    Files.delete(model.file("tokenizer_config.json"));
    model.set("special_tokens_map.json", "'eos_token': '<|end_header_id|>'");
    assertThat(model.open().eosTokens()).containsExactly(398, 399);
    assertThat(model.open().namedTokens()).containsEntry("eos_token", "<|end_header_id|>");
  }

  @Test
  void anEndOutsideTheVocabularyIsLeftOut() {
    model.set("generation_config.json", "'eos_token_id': [-1, 7, 400]");
    assertThat(model.open().eosTokens()).containsExactly(7, 399);
  }

  @Test
  void anEndThatIsNotAnIdIsNamed() {
    model.set("generation_config.json", "'eos_token_id': ['<|eot_id|>']");
    assertThatThrownBy(model::open)
        .hasMessageContainingAll("generation_config.json", "eos_token_id");
  }
}
