package dev.baton.text.schema;

import dev.baton.protocol.grammar.Rules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The rule for one character inside a JSON string. */
final class Escapes {
  private static final String SHORT_MEANINGS = "\"\\\b\f\n\r\t";
  private static final String SHORT_LETTERS = "\"\\bfnrt";
  private static final CodePoints RAW =
      CodePoints.range(0, 0x1f).union(CodePoints.of("\"\\")).complement();

  private final Rules rules;
  private final Utf8 utf8;
  private final Map<CodePoints, Integer> known = new HashMap<>();

  Escapes(Rules rules, Utf8 utf8) {
    this.rules = rules;
    this.utf8 = utf8;
  }

  /** Any character in any spelling. Escaped surrogates come only in pairs. */
  int any() {
    int hex = letter("0123456789abcdefABCDEF");
    int basic =
        rules.choice(
            rules.sequence(letter("0123456789abcefABCEF"), hex, hex, hex),
            rules.sequence(letter("dD"), letter("01234567"), hex, hex));
    int high = rules.sequence(letter("dD"), letter("89abAB"), hex, hex);
    int low = rules.sequence(letter("\\"), letter("u"), letter("dD"), letter("cdefCDEF"), hex, hex);
    int coded = rules.sequence(letter("u"), rules.choice(basic, rules.sequence(high, low)));
    int escape = rules.choice(letter(SHORT_LETTERS + "/"), coded);
    return rules.choice(utf8.oneOf(RAW), rules.sequence(letter("\\"), escape));
  }

  /** A character of the set, escaped only if JSON demands it. */
  int oneOf(CodePoints set) {
    return known.computeIfAbsent(set, this::spell);
  }

  private int spell(CodePoints set) {
    List<Integer> escapes = new ArrayList<>();
    List<Integer> codes = new ArrayList<>();
    for (int point = 0; point <= '\\'; point++) {
      int index = SHORT_MEANINGS.indexOf(point);
      if (set.contains(point) && index >= 0) {
        escapes.add(letter(SHORT_LETTERS.substring(index, index + 1)));
      } else if (set.contains(point) && point < ' ') {
        codes.add(rules.text(HexFormat.of().toHexDigits((byte) point)));
      }
    }
    if (!codes.isEmpty()) {
      escapes.add(rules.sequence(rules.text("u00"), rules.choice(codes)));
    }
    int raw = utf8.oneOf(set.intersection(RAW));
    return escapes.isEmpty()
        ? raw
        : rules.choice(raw, rules.sequence(letter("\\"), rules.choice(escapes)));
  }

  private int letter(String letters) {
    return utf8.oneOf(CodePoints.of(letters));
  }
}
