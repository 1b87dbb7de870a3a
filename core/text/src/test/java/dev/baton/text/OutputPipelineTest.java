package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OutputPipelineTest {
  private static final List<String> PARTS =
      List.of(" ", "  ", "\n", "\0", "the", " .", "'s", "é", "漢", "😀", "\uFFFD", "{{", "data:");

  @ParameterizedTest
  @MethodSource("dev.baton.text.Models#names")
  void streamedTextEqualsTheTokenizersOwnDecoding(String name) throws IOException {
    ModelFolder model = Models.folder(name);
    List<String> parts = new ArrayList<>(PARTS);
    parts.add(model.namedTokens().get("eos_token"));
    Random random = new Random(1);
    // Opened first, the tokenizer takes DJL offline.
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      TokenizersLibrary library = TokenizersLibrary.LIB;
      long own =
          library.createTokenizerFromString(
              Files.readString(model.path().resolve("tokenizer.json")));
      for (int round = 0; round < 300; round++) {
        int[] ids = tokenizer.encode(draw(random, parts, random.nextInt(12)), true);
        assertThat(String.join("", stream(model, ids, false)))
            .isEqualTo(library.decode(own, Arrays.stream(ids).asLongStream().toArray(), true));
      }
      library.deleteTokenizer(own);
    }
  }

  @Test
  void aCharacterWaitsForItsLastByte() {
    assertThat(stream("qwen3", false, List.of("😀"))).containsExactly("", "", "", "😀", "");
  }

  @Test
  void aCharacterCutShortBecomesOneReplacement() {
    ModelFolder model = Models.folder("qwen3");
    int[] ids = encode(model, List.of("😀", "a"));
    assertThat(stream(model, new int[] {ids[0], ids[1], ids[4], ids[0]}, false))
        .containsExactly("", "", "\uFFFDa", "", "\uFFFD");
  }

  @Test
  void anIdPastTheVocabularyHasNoText() {
    ModelFolder model = Models.folder("qwen2");
    assertThat(stream(model, new int[] {model.vocabulary().size()}, false)).containsOnly("");
  }

  @Test
  void onlyAContinuationKeepsTheTokenizersFirstSpace() {
    assertThat(String.join("", stream("llama2", true, List.of("a b")))).isEqualTo(" a b");
    assertThat(String.join("", stream("llama2", false, List.of("a b")))).isEqualTo("a b");
  }

  @Test
  void aStopStringThatStartsInsideATokenAndSpansThreeIsNotSent() {
    assertThat(stream("qwen3", false, List.of(" the", "1", "2", "3"), "he12"))
        .containsExactly(" t", "", "", "", "");
  }

  @Test
  void specialTokensThatAreShownCanBeStopStrings() {
    ModelFolder model = Models.folder("qwen3");
    int[] ids = encode(model, List.of("<|im_start|>", "a", "<|im_end|>", "b"));
    var options = new OutputPipeline.Options(List.of("<|im_end|>"), 0, false, false, false);

    assertThat(stream(model, ids, options)).containsExactly("<|im_start|>", "a", "", "", "");
  }

  @Test
  void aNearMissIsSentWhenItFailsOrTheAnswerEnds() {
    assertThat(stream("qwen3", false, List.of("1", "2", "4", "1", "2"), "123"))
        .containsExactly("", "", "124", "", "", "12");
  }

  @Test
  void whereATextStopsDoesNotDependOnItsPieces() {
    Random random = new Random(2);
    List<String> letters = List.of("a", "b", "😀");
    for (int round = 0; round < 3000; round++) {
      List<String> stops = random.ints(3, 1, 6).mapToObj(n -> draw(random, letters, n)).toList();
      List<String> pieces = random.ints(6, 0, 4).mapToObj(n -> draw(random, letters, n)).toList();
      boolean keepsStop = random.nextBoolean();
      StopStrings cutter = new StopStrings(stops, keepsStop);
      String sent = pieces.stream().map(cutter::accept).collect(Collectors.joining());
      String whole = String.join("", pieces);
      assertThat(sent + cutter.finish())
          .as("%s %s", pieces, stops)
          .isEqualTo(cut(whole, stops, keepsStop));
      assertThat(cutter.match() != null).isEqualTo(stops.stream().anyMatch(whole::contains));
    }
  }

  private static String cut(String text, List<String> stops, boolean keepsStop) {
    for (int end = 0; end <= text.length(); end++) {
      for (int start = 0; start < end; start++) {
        if (stops.contains(text.substring(start, end))) {
          return text.substring(0, keepsStop ? end : start);
        }
      }
    }
    return text;
  }

  private static String draw(Random random, List<String> parts, int count) {
    return random.ints(count, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
  }

  private static int[] encode(ModelFolder model, List<String> texts) {
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      return texts.stream().flatMapToInt(t -> Arrays.stream(tokenizer.encode(t, false))).toArray();
    }
  }

  private static List<String> stream(
      String name, boolean continues, List<String> texts, String... stops) {
    ModelFolder model = Models.folder(name);
    return stream(model, encode(model, texts), continues, stops);
  }

  /** What each token releases, and then what the end does. */
  private static List<String> stream(
      ModelFolder model, int[] ids, boolean continues, String... stops) {
    return stream(
        model, ids, new OutputPipeline.Options(List.of(stops), 0, continues, false, true));
  }

  private static List<String> stream(ModelFolder model, int[] ids, OutputPipeline.Options options) {
    OutputPipeline pipeline = new OutputPipeline(model.vocabulary(), options);
    List<String> pieces = new ArrayList<>();
    for (int id : ids) {
      pieces.add(pipeline.accept(id));
    }
    pieces.add(pipeline.finish());
    return pieces;
  }
}
