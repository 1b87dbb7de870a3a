package dev.baton.engine.grammar;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;

/**
 * Sets of characters that grammars often treat alike, narrowest first. Nearly all tokens of a
 * vocabulary are spelled within one.
 */
enum Alphabet {
  LOWER_CASE("61-7a"),
  LETTERS("41-5a", "61-7a"),
  WORDS("20-20", "41-5a", "61-7a"),
  /** What a JSON string holds unescaped, in well-formed UTF-8. */
  TEXT(
      "20-21",
      "23-5b",
      "5d-7e",
      "c2-df 80-bf",
      "e0-e0 a0-bf 80-bf",
      "e1-ec 80-bf 80-bf",
      "ed-ed 80-9f 80-bf",
      "ee-ef 80-bf 80-bf",
      "f0-f0 90-bf 80-bf 80-bf",
      "f1-f3 80-bf 80-bf 80-bf",
      "f4-f4 80-8f 80-bf 80-bf");

  record ByteRange(int least, int greatest) {
    static ByteRange parse(String hex) {
      return new ByteRange(HexFormat.fromHexDigits(hex, 0, 2), HexFormat.fromHexDigits(hex, 3, 5));
    }

    boolean holds(byte value) {
      return (value & 0xff) >= least && (value & 0xff) <= greatest;
    }
  }

  /** A character is a byte from each range of one form. No two forms begin alike. */
  @SuppressWarnings("ImmutableEnumChecker") // from toList
  final List<List<ByteRange>> forms;

  Alphabet(String... forms) {
    this.forms =
        Arrays.stream(forms)
            .map(form -> Arrays.stream(form.split(" ")).map(ByteRange::parse).toList())
            .toList();
  }

  /** How many of its characters the text is. Empty if the text holds anything else. */
  OptionalInt lengthOf(byte[] text) {
    int characters = 0;
    for (int at = 0; at < text.length; characters++) {
      int bytes = characterAt(text, at);
      if (bytes == 0) {
        return OptionalInt.empty();
      }
      at += bytes;
    }
    return OptionalInt.of(characters);
  }

  /** Its length in bytes, or 0 if there is none. */
  private int characterAt(byte[] text, int at) {
    for (List<ByteRange> form : forms) {
      int fits = 0;
      while (fits < form.size()
          && at + fits < text.length
          && form.get(fits).holds(text[at + fits])) {
        fits++;
      }
      if (fits == form.size()) {
        return fits;
      }
    }
    return 0;
  }
}
