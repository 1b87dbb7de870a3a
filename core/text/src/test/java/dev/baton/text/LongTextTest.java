package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code -Dtexts=1000} tries more texts. */
class LongTextTest {
  private static final int TEXTS = Integer.getInteger("texts", 12);

  /** Short pieces, so that a text has many cuts. */
  private static final int PIECE = 512;

  /** A text is a row of runs, each drawn from one of these alphabets. */
  private static final List<List<String>> ALPHABETS =
      List.of(
          List.of(" the", " river", "'s", ",", ".\n", " 12", "  ", "The", "\n\n"),
          characters("漢字を書く東京中文"),
          characters("abcdefghxyzABCXYZ0123456789+/"),
          characters("0123456789"),
          characters("12"),
          characters("ab"),
          characters(" \n"),
          characters(" \t\r\n\u00A0\u3000"),
          characters("!-='"),
          characters("😀👩\u200D\0\u0001\uFDD0\uFDD1"),
          characters("e\u0301\u0323\u0958\u1100\u1161\u11A8"),
          List.of("<|im_end|>", "<|eot_id|>", "<s>", "<think>", "<|", " ", "a"),
          List.of("a"),
          List.of("1"),
          List.of(" "),
          List.of(" "),
          List.of("\n"),
          List.of("\n"),
          List.of("!"),
          List.of("漢"),
          List.of("\u0301"),
          List.of("\u0323"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"Llama 3", "Qwen", "GPT-2", "SmolLM2", "Llama 2", "first Llama 2", "stripping"})
  void piecesGiveTheIdsOfTheWholeText(String kind) throws IOException {
    List<String> texts = IntStream.range(0, TEXTS).mapToObj(LongTextTest::text).toList();
    assertSameIds(model(kind), texts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Llama 3", "stripping"})
  void whitespaceIsSplitByWhatLiesFarAway(String kind) throws IOException {
    String spaces = " ".repeat(3 * PIECE);
    String lines = "\n".repeat(3 * PIECE);
    assertSameIds(
        model(kind),
        List.of(
            "a\n" + spaces + "\nb",
            "a\n" + spaces + "b",
            "a!" + lines + "  \nb",
            "a<|eot_id|>" + lines + "  \nb",
            "a" + spaces + "<|eot_id|>" + spaces + "b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Llama 3", "Qwen", "first Llama 2"})
  void aLongRunOfOneCharacterIsCutToo(String kind) throws IOException {
    try (Tokenizer tokenizer = new Tokenizer(model(kind), PIECE)) {
      for (String character : characters("a1 \n!漢😀")) {
        PromptText text = PromptText.raw("!" + character.repeat(1 << 20));
        assertThat(tokenizer.encode(text, false, 1000, PieceCache.Partition.NONE).length)
            .isBetween(1001, 1000 + 4 * PIECE);
      }
    }
  }

  @Test
  void aRunThatCannotBeCutIsRefused() {
    try (Tokenizer tokenizer = Tokenizer.open(Models.folder("qwen2"))) {
      assertThatThrownBy(() -> tokenizer.encode("e" + "\u0301\u0323".repeat(1 << 20), false))
          .isInstanceOf(UncuttableTextException.class)
          .hasMessageContaining("combining marks");
    }
  }

  @Test
  void longRunsThatCannotBeCutTakeTurnsAndOtherTextsPassThem() throws Exception {
    try (Tokenizer tokenizer = Tokenizer.open(Models.folder("qwen2"))) {
      FutureTask<int[]> run =
          new FutureTask<>(() -> tokenizer.encode("e" + "\u0301".repeat(40_000), false));
      FutureTask<int[]> words =
          new FutureTask<>(() -> tokenizer.encode("a ".repeat(40_000), false));
      NativeTokenizer.LONG_TEXT_TURN.lock();
      try {
        Thread waiting = Thread.ofPlatform().start(run);
        Thread.ofPlatform().start(words);
        assertThat(words.get()).isNotEmpty();
        while (!run.isDone() && !NativeTokenizer.LONG_TEXT_TURN.hasQueuedThread(waiting)) {
          Thread.onSpinWait();
        }
        assertThat(run.isDone()).isFalse();
      } finally {
        NativeTokenizer.LONG_TEXT_TURN.unlock();
      }
      assertThat(run.get()).isNotEmpty();
    }
  }

  @Test
  void anInterruptEndsTheWork() {
    try (Tokenizer tokenizer = Tokenizer.open(Models.folder("qwen2"))) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> tokenizer.encode("a ".repeat(1 << 16), false))
          .isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  private static void assertSameIds(ModelFolder model, List<String> texts) throws IOException {
    List<int[]> expected = Tokenizers.whole(model, texts);
    try (Tokenizer tokenizer = new Tokenizer(model, PIECE)) {
      for (int i = 0; i < texts.size(); i++) {
        assertThat(Arrays.mismatch(tokenizer.encode(texts.get(i), true), expected.get(i)))
            .as("the first wrong token of text %d", i)
            .isEqualTo(-1);
      }
    }
  }

  private static String text(int seed) {
    Random random = new Random(seed * 7919L);
    StringBuilder text = new StringBuilder();
    while (text.length() < 16 * PIECE) {
      List<String> alphabet = ALPHABETS.get(random.nextInt(ALPHABETS.size()));
      random
          .ints(1 + random.nextInt(random.nextBoolean() ? 4 : 2 * PIECE), 0, alphabet.size())
          .forEach(i -> text.append(alphabet.get(i)));
    }
    return text.toString();
  }

  private ModelFolder model(String kind) throws IOException {
    if (kind.equals("SmolLM2")) {
      return Models.folder(Models.DEFAULT);
    }
    String base = kind.contains("Llama 2") ? "llama2" : kind.equals("Qwen") ? "qwen3" : "llama3";
    return Tokenizers.edited(
        base,
        folder,
        json -> {
          addMerges(json.withObject("model"), base.equals("llama2"));
          switch (kind) {
            case "Llama 3" -> {
              ObjectNode pattern = json.withObject("/pre_tokenizer/pretokenizers/0/pattern");
              pattern.put(
                  "Regex", pattern.get("Regex").asString().replace("|\\p{N}|", "|\\p{N}{1,3}|"));
              json.withObject("model").put("ignore_merges", true);
            }
            case "GPT-2" ->
                json.set(
                    "pre_tokenizer",
                    Tokenizers.json(
                        "{'type': 'ByteLevel', 'add_prefix_space': false, 'trim_offsets': true}"));
            case "first Llama 2" -> Tokenizers.asFirstLlama2(json);
            case "stripping" ->
                json.get("added_tokens")
                    .forEach(token -> token.asObject().put("lstrip", true).put("rstrip", true));
            default -> {}
          }
        });
  }

  /** Merges that make a token depend on where its run began, as real vocabularies have them. */
  private static void addMerges(ObjectNode model, boolean metaspace) {
    String pairs =
        "Ċ Ġ,Ġ Ġ,ĠĠ ĠĠ,ĠĠĠĠ ĠĠĠĠ,ĠĠ Ġ,Ġ Ċ,! Ċ,Ċ Ċ,ĊĊ ĊĊ,ĊĊ ĠĠ,a a,aa aa,aa a,a b,b a,ab ab,"
            + "1 1,11 1,1 2,2 1,! !,!! !!,- -,= =";
    ObjectNode vocabulary = model.withObject("vocab");
    ArrayNode merges = model.withArray("merges");
    for (String pair : (metaspace ? pairs.replace('Ġ', '▁') : pairs).split(",", -1)) {
      String[] parts = pair.split(" ", -1);
      if (vocabulary.has(parts[0])
          && vocabulary.has(parts[1])
          && !vocabulary.has(parts[0] + parts[1])) {
        vocabulary.put(parts[0] + parts[1], vocabulary.size());
        merges.addArray().add(parts[0]).add(parts[1]);
      }
    }
  }

  private static List<String> characters(String text) {
    return text.codePoints().mapToObj(Character::toString).toList();
  }
}
