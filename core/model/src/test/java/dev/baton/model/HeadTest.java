package dev.baton.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadTest {
  private static final String AUTHORS = "eagle3";
  private static final String SPECULATORS = "eagle3-speculators";
  private static final String CONFIG = "config.json";
  private static final ModelFolder MODEL =
      ModelFolder.open(TinyModel.original("../drafters/model"));

  @TempDir Path temporary;
  @AutoClose private final Weights weights = MODEL.mapWeights();

  @Test
  void aHeadIsToldFromAModelAndIsNotServedAsOne() throws IOException {
    assertThat(HeadConfig.isIn(MODEL.path())).isFalse();
    for (String name : List.of(AUTHORS, SPECULATORS)) {
      assertThatThrownBy(copy(name)::open).hasMessageContaining("give it to --speculate");
    }
  }

  @Test
  void itsLayersAreTheAuthorsUnlessItNamesItsOwn() throws IOException {
    TinyModel head = copy(AUTHORS);
    assertThat(config(head).taps()).containsExactly(2, 4, 5);

    head.set(CONFIG, "'eagle_config': {'eagle_aux_hidden_state_layer_ids': [6, 0, 3]}");
    assertThat(config(head).taps()).containsExactly(0, 3, 6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'hidden_size': 128                              | for a model with hidden_size 128
          'vocab_size': 32000                             | vocab_size 32000, but this one has 64 and 400
          'num_hidden_layers': 2                          | a head has one layer
          'eagle_aux_hidden_state_layer_ids': [1, 3, 8]   | three different layers from 0 to 7
          'eagle_aux_hidden_state_layer_ids': [1, 1, 2]   | three different layers from 0 to 7
          'speculators_model_type': 'dflash'              | Baton has eagle3
          'norm_output': true                             | norm_output
          'draft_vocab_size': 401                         | the model has only 400 tokens
          'draft_vocab_size': 300                         | lm_head.weight has shape [320, 64]
          """)
  void aHeadThatDoesNotFitIsRefusedWithTheCause(String members, String cause) throws IOException {
    assertRefused(copy(AUTHORS).set(CONFIG, members), cause);
  }

  @Test
  void aTensorOfAnotherDesignIsNotIgnored() throws IOException {
    TinyModel head = copy(SPECULATORS);
    StoredTensors tensors = head.tensors(WeightFiles.WHOLE);
    tensors.byName.put("input_norm.weight", tensors.byName.get("norm.weight"));
    tensors.save(head.file(WeightFiles.WHOLE));

    assertRefused(head, "input_norm.weight");
  }

  @Test
  void aMappingPastTheVocabularyIsRefused() throws IOException {
    TinyModel head = copy(SPECULATORS);
    StoredTensors tensors = head.tensors(WeightFiles.WHOLE);
    tensors.byName.get("d2t").data()[1] = 4;
    tensors.save(head.file(WeightFiles.WHOLE));

    assertRefused(head, "d2t names token id");
  }

  @Test
  void aTorchFileThatIsCutShortOrMissingIsNamed() throws IOException {
    TinyModel head = copy(AUTHORS);
    Path file = head.file(WeightFiles.TORCH);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5000));
    assertRefused(head, "pytorch_model.bin is not a plain state dict");

    Files.delete(file);
    assertRefused(head, "has neither model.safetensors nor pytorch_model.bin");
  }

  @Test
  void aTorchFileThatClaimsFarMoreThanItsSizeIsRefusedBeforeMemoryIsTaken() throws IOException {
    TinyModel head = copy(AUTHORS);
    Path file = head.file(WeightFiles.TORCH);
    Path original = Files.move(file, temporary.resolve("original.bin"));
    try (ZipFile in = new ZipFile(original.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      for (ZipEntry entry : in.stream().toList()) {
        byte[] bytes = in.getInputStream(entry).readAllBytes();
        out.putNextEntry(new ZipEntry(entry.getName()));
        out.write(entry.getName().contains("/data/") ? new byte[bytes.length] : bytes);
      }
    }

    assertRefused(head, "far more than it has");
  }

  @Test
  void aPickledCallIsDataAndIsNeverMade() {
    assertThat(Pickle.read("cbuiltins\nabs\n(K\7tR.".getBytes(UTF_8)))
        .isEqualTo(new Pickle.Call("builtins.abs", List.of(7L)));
  }

  private void assertRefused(TinyModel head, String cause) {
    assertThatThrownBy(() -> HeadWeights.load(head.path(), config(head), weights).close())
        .isInstanceOf(ModelException.class)
        .hasMessageContaining(cause);
  }

  private static HeadConfig config(TinyModel head) {
    return HeadConfig.read(head.path(), MODEL.config());
  }

  private TinyModel copy(String name) throws IOException {
    return TinyModel.copy("../drafters/" + name, temporary);
  }
}
