package dev.baton.router.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.model.Vocabulary;
import dev.baton.text.Characters;

/**
 * A prompt as its answer repeats it.
 *
 * @param offsets the character at which each token starts, and then the length of the text
 */
public record Echo(String text, int[] offsets) {
  /** The text may lack what the tokenizer adds: a BOS, or a space before a word. */
  static Echo of(String text, int[] tokens, Vocabulary vocabulary) {
    int[] characters = text.codePoints().toArray();
    int[] offsets = new int[tokens.length + 1];
    int at = 0;
    for (int i = 0; i < tokens.length; i++) {
      offsets[i] = at;
      byte[] bytes = vocabulary.bytes(tokens[i]);
      int width = Characters.begunBy(bytes);
      String here = new String(characters, at, Math.min(width, characters.length - at));
      if (vocabulary.isSpecial(tokens[i])) {
        width = here.equals(new String(bytes, UTF_8)) ? width : 0;
      } else if (width > 0 && bytes[0] == ' ' && !here.startsWith(" ")) {
        width--;
      }
      at = Math.min(at + width, characters.length);
    }
    offsets[tokens.length] = characters.length;
    return new Echo(text, offsets);
  }
}
