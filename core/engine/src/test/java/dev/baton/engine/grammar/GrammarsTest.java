package dev.baton.engine.grammar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Wire;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.core.JacksonException;

class GrammarsTest {
  private static final Vocabulary VOCABULARY =
      ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/models/llama2"))
          .vocabulary();

  /** Wider than the tokenizer, as a padded model is, and no whole number of words. */
  private static final int WIDTH = VOCABULARY.size() + 7;

  private final Grammars grammars = new Grammars(VOCABULARY, WIDTH, Grammars.MAX_CACHED_BYTES);
  private final Rules rules = new Rules(_ -> {});
  private final Grammar nests = nests();

  @Test
  void whatTheCacheHoldsChangesNothingAndStaysWithinItsBound() {
    Grammars forgetful = new Grammars(VOCABULARY, WIDTH, 20_000);
    for (int seed = 0; seed < 30; seed++) {
      assertThat(walk(forgetful, nests, new Random(seed)))
          .isEqualTo(walk(grammars, nests, new Random(seed)));
      assertThat(forgetful.cachedBytes()).isLessThan(100_000);
    }
    assertThat(grammars.cachedBytes()).isGreaterThan(200_000);
  }

  @Test
  void equalGrammarsShareTheirMasks() {
    walk(grammars, nests, new Random(1));
    long cached = grammars.cachedBytes();
    walk(
        grammars,
        Wire.JSON.readValue(Wire.JSON.writeValueAsString(nests), Grammar.class),
        new Random(1));
    assertThat(grammars.cachedBytes()).isEqualTo(cached);
  }

  @ParameterizedTest
  @EnumSource
  void aMaskIsRightWhereAWholeAlphabetFitsUpToALength(Alphabet alphabet) {
    int character =
        rules.choice(
            alphabet.forms.stream()
                .map(form -> form.stream().mapToInt(it -> rules.range(it.least(), it.greatest())))
                .mapToInt(ranges -> rules.sequence(ranges.toArray()))
                .toArray());
    int longest = TokenGroup.MAX_LENGTH + 2;
    Cursor cursor =
        grammars.start(
            rules.build(rules.sequence(rules.repeat(character, 2, longest), rules.text(".\""))));
    int[] tokens = spell("a".repeat(longest));
    for (int length = 0; length <= longest; length++) {
      cursor.catchUp(tokens, 0, length);
      assertThat(IntStream.range(0, WIDTH).filter(cursor.mask()::has).toArray())
          .isEqualTo(IntStream.range(0, WIDTH).filter(cursor::allows).toArray());
    }
  }

  @Test
  void alternativesThatBeginAlikeAllStayOpenHoweverDeepTheyNest() {
    int nest = rules.declare();
    int[] ways =
        Stream.of(")", "]", "}", ">")
            .mapToInt(
                close -> rules.sequence(rules.text("("), rules.optional(nest), rules.text(close)))
            .toArray();
    rules.define(nest, rules.choice(ways));
    Cursor cursor = grammars.start(rules.build(nest));
    int[] tokens = spell("(".repeat(200) + ")]}>".repeat(50));
    cursor.catchUp(tokens, 0, tokens.length);
    assertThat(cursor.isComplete()).isTrue();
  }

  @Test
  void anAnswerCannotNestWithoutEnd() {
    Cursor cursor = grammars.start(nests);
    int[] tokens = spell("(".repeat(10_000));
    cursor.catchUp(tokens, 0, 1000);
    assertThatThrownBy(() -> cursor.catchUp(tokens, 0, tokens.length))
        .hasMessageContaining("nested too deeply");
  }

  @Test
  void aGrammarWithThousandsOfOpenAlternativesRunsOutOfCredit() {
    int letter = rules.range('a', 'z');
    Grammar ambiguous =
        rules.build(
            rules.choice(
                IntStream.range(100, 4100)
                    .map(most -> rules.repeat(letter, most, most))
                    .toArray()));
    assertThatThrownBy(() -> walk(grammars, ambiguous, new Random(1)))
        .isInstanceOf(GrammarException.class)
        .hasMessageContaining("too many of its schema's alternatives");
    assertThat(grammars.cachedBytes()).isLessThan(Grammars.MAX_CACHED_BYTES + 64L * Credit.MOST);
  }

  @Test
  void aDamagedGrammarIsRefusedOrEnforced() {
    Random random = new Random(1);
    int rounds = 1500 * Integer.getInteger("baton.fuzz.scale", 1);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      int[] words =
          Arrays.copyOf(nests.words(), nests.size() - (round % 9 == 0 ? random.nextInt(9) : 0));
      int[] spares = {
        -1, 0, 1, 256, Integer.MAX_VALUE, Integer.MIN_VALUE, words[random.nextInt(words.length)]
      };
      words[random.nextInt(words.length)] = spares[random.nextInt(spares.length)];
      try {
        walk(grammars, Wire.JSON.readValue(Arrays.toString(words), Grammar.class), random);
      } catch (JacksonException malformed) {
        assertThat(malformed).hasMessageContaining("a grammar needs");
        refused++;
      } catch (GrammarException tooCostly) {
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, rounds);
  }

  /** Random tokens, checking that each mask holds just the tokens that are allowed one by one. */
  private static int[] walk(Grammars grammars, Grammar grammar, Random random) {
    Cursor cursor = grammars.start(grammar);
    int[] tokens = new int[40];
    for (int length = 0; length < tokens.length && !cursor.isComplete(); length++) {
      int[] allowed = IntStream.range(0, WIDTH).filter(cursor.mask()::has).toArray();
      if (length % 8 == 0) {
        assertThat(allowed).isEqualTo(IntStream.range(0, WIDTH).filter(cursor::allows).toArray());
      }
      if (allowed.length == 0) {
        break;
      }
      tokens[length] = allowed[random.nextInt(allowed.length)];
      cursor.catchUp(tokens, 0, length + 1);
    }
    return tokens;
  }

  private static int[] spell(String ascii) {
    int[] ids = new int[128];
    IntStream.range(0, WIDTH)
        .filter(id -> VOCABULARY.bytes(id).length == 1 && VOCABULARY.bytes(id)[0] >= 0)
        .forEach(id -> ids[VOCABULARY.bytes(id)[0]] = id);
    return ascii.chars().map(character -> ids[character]).toArray();
  }

  /** Words in nested brackets. */
  private Grammar nests() {
    int nest = rules.declare();
    int word = rules.sequence(rules.text(" "), rules.repeat(rules.range('a', 'h'), 0, 5));
    int members = rules.repeat(rules.choice(word, nest, rules.text("[é]")), 2, Grammar.UNBOUNDED);
    rules.define(nest, rules.sequence(rules.text("("), members, rules.text(")")));
    return rules.build(nest);
  }
}
