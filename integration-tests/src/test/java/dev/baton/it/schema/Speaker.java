package dev.baton.it.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.TokenMask;
import dev.baton.engine.grammar.Cursor;
import dev.baton.engine.grammar.Grammars;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.grammar.Grammar;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Stands in for a model: says tokens of a real vocabulary under the engine's own masks. */
final class Speaker {
  static final Speaker TINY =
      new Speaker(Path.of(System.getProperty("baton.root"), "testdata/models/llama3"));

  private static final int MAX_TOKENS = 1500;
  private static final byte[] CLOSERS = "\"}],".getBytes(UTF_8);

  private final Vocabulary vocabulary;
  private final Grammars grammars;
  private final int stop;

  /** By their bytes, one character each. */
  private final Map<String, Integer> ids = new HashMap<>();

  Speaker(Path model) {
    vocabulary = ModelFolder.open(model).vocabulary();
    grammars = new Grammars(vocabulary, vocabulary.size(), Grammars.MAX_CACHED_BYTES);
    stop = IntStream.range(0, vocabulary.size()).filter(vocabulary::isSpecial).min().orElseThrow();
    IntStream.range(0, vocabulary.size())
        .filter(id -> !vocabulary.isSpecial(id))
        .forEach(id -> ids.put(new String(vocabulary.bytes(id), ISO_8859_1), id));
  }

  /** Whether the text may be a whole answer, when it is cut into tokens at random. */
  boolean accepts(Grammar grammar, String text, Random random) {
    Answer answer = new Answer(grammar);
    String rest = new String(text.getBytes(UTF_8), ISO_8859_1);
    while (!rest.isEmpty()) {
      int length = Math.min(rest.length(), 1 + random.nextInt(8));
      while (length > 1 && !ids.containsKey(rest.substring(0, length))) {
        length--;
      }
      if (!answer.say(ids.get(rest.substring(0, length)))) {
        return false;
      }
      rest = rest.substring(length);
    }
    return answer.cursor.mayEnd();
  }

  /**
   * A random answer, unless it runs too long. Closing marks and pieces of {@code hint} are
   * favoured, since chance alone seldom ends a string.
   */
  Optional<String> babble(Grammar grammar, String hint, Random random) {
    Answer answer = new Answer(grammar);
    byte[] hints = hint.getBytes(UTF_8);
    while (answer.length < MAX_TOKENS) {
      int move = random.nextInt(8);
      if (move < 2) {
        answer.quote(CLOSERS, random.nextInt(CLOSERS.length), 1);
      } else if (move < 6 && hints.length > 0) {
        answer.quote(hints, random.nextInt(hints.length), 8);
      } else {
        int[] allowed = answer.allowed();
        assertThat(allowed).as("tokens after %s", answer.text).isNotEmpty();
        int token = allowed[random.nextInt(allowed.length)];
        if (token == stop) {
          return Optional.of(answer.wellFormedText());
        }
        assertThat(answer.say(token)).as("token %d after %s", token, answer.text).isTrue();
      }
    }
    return Optional.empty();
  }

  private final class Answer {
    final Cursor cursor;
    final int[] tokens = new int[8 * MAX_TOKENS];
    final ByteArrayOutputStream text = new ByteArrayOutputStream();
    int length;

    Answer(Grammar grammar) {
      cursor = grammars.start(grammar);
    }

    boolean say(int token) {
      if (!cursor.allows(token)) {
        return false;
      }
      tokens[length++] = token;
      text.writeBytes(vocabulary.bytes(token));
      cursor.catchUp(tokens, 0, length);
      return true;
    }

    void quote(byte[] source, int from, int most) {
      int at = from;
      while (at < Math.min(source.length, from + most)
          && say(ids.get(new String(source, at, 1, ISO_8859_1)))) {
        at++;
      }
    }

    int[] allowed() {
      TokenMask mask = cursor.mask();
      boolean mayEnd = cursor.mayEnd();
      return IntStream.range(0, vocabulary.size())
          .filter(id -> id == stop ? mayEnd : mask.has(id))
          .toArray();
    }

    String wellFormedText() {
      assertThat(text.toString(UTF_8).getBytes(UTF_8)).isEqualTo(text.toByteArray());
      return text.toString(UTF_8);
    }
  }
}
