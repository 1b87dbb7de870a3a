package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.util.Utils;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

class TokenizerTest {
  record Encoded(String model, String text, int[] ids) {}

  @TempDir Path folder;

  static Encoded[] recorded() {
    return Models.JSON.readValue(
        TokenizerTest.class.getResourceAsStream("encoded.json"), Encoded[].class);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("recorded")
  void encodesNulAndEmojiAsTransformersDoes(Encoded expected) {
    try (Tokenizer tokenizer = Tokenizer.open(Models.folder(expected.model()))) {
      assertThat(tokenizer.encode(expected.text(), true)).isEqualTo(expected.ids());
    }
  }

  @Test
  void halfASurrogatePairHarmsOnlyItself() {
    try (Tokenizer tokenizer = Tokenizer.open(Models.folder("llama3"))) {
      assertThat(tokenizer.encode("\uDE00😀\0\uD83D", false))
          .isEqualTo(tokenizer.encode("\uFFFD😀\0\uFFFD", false));
    }
  }

  @Test
  void ignoresTruncationAndPaddingLeftFromTraining() throws IOException {
    String leftovers =
        """
        {"truncation": {"max_length": 8, "strategy": "LongestFirst", "stride": 0},
         "padding": {"strategy": {"Fixed": 8}, "direction": "Right", "pad_id": 0,
                     "pad_type_id": 0, "pad_token": "!"}}
        """;
    ModelFolder model = edited(json -> json.setAll((ObjectNode) Models.JSON.readTree(leftovers)));
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      assertThat(tokenizer.encode("7".repeat(3000), false)).hasSize(3000);
      assertThat(tokenizer.encode("7", false)).hasSize(1);
    }
  }

  @Test
  void namesAFileThatItCannotLoad() throws IOException {
    ModelFolder model = edited(json -> json.putObject("normalizer").put("type", "Unheard"));
    assertThatThrownBy(() -> Tokenizer.open(model))
        .isInstanceOf(ModelException.class)
        .hasMessageContaining("tokenizer.json");
  }

  @Test
  void givesEachThreadItsOwnAnswer() throws Exception {
    try (Tokenizer tokenizer = Tokenizer.open(Models.folder("qwen3"));
        var threads = Executors.newFixedThreadPool(8)) {
      List<Callable<int[]>> calls =
          IntStream.range(0, 400)
              .<Callable<int[]>>mapToObj(i -> () -> tokenizer.encode(("é " + i).repeat(i), true))
              .toList();
      List<Future<int[]>> answers = threads.invokeAll(calls);
      for (int i = 0; i < calls.size(); i++) {
        assertThat(answers.get(i).get()).isEqualTo(calls.get(i).call());
      }
    }
  }

  @Test
  void refusesWorkOnceClosed() {
    Tokenizer tokenizer = Tokenizer.open(Models.folder("qwen3"));
    tokenizer.close();
    tokenizer.close();
    assertThatThrownBy(() -> tokenizer.encode("a", true)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void keepsItsLibraryOffTheNetwork() {
    Tokenizer.open(Models.folder("qwen3")).close();
    assertThat(Utils.isOfflineMode()).isTrue();
  }

  private ModelFolder edited(Consumer<ObjectNode> edit) throws IOException {
    return Tokenizers.edited("llama3", folder, edit);
  }
}
