package dev.baton.text;

import dev.baton.model.AddedToken;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the control tokens that a template writes from those that a client spells. Immutable.
 *
 * <p>A template's own are <em>signed</em> before it runs: their {@code <} or {@code [} becomes half
 * a surrogate pair, which no client's text holds. However the template cuts and joins its input, it
 * cannot make that of it. Signing keeps a text's length, so slices still fit.
 */
final class ControlTokens {
  private static final String OPENERS = "<[";

  /** One for each opener. High surrogates, so that no signed spelling is found inside a pair. */
  private static final String SIGNS = "\uD800\uD801";

  private static final class Trie {
    final Map<Character, Trie> next = new HashMap<>();
    @Nullable String token;
  }

  private final Trie spellings = new Trie();
  private final List<String> answerTags;

  ControlTokens(Collection<AddedToken> added) {
    answerTags = added.stream().filter(AddedToken::isAnswerTag).map(AddedToken::content).toList();
    added.stream()
        .filter(AddedToken::isControl)
        .map(AddedToken::content)
        .filter(token -> token.codePoints().count() > 1)
        .forEach(this::add);
  }

  private void add(String token) {
    Trie node = spellings;
    for (int i = 0; i < token.length(); i++) {
      node = node.next.computeIfAbsent(token.charAt(i), _ -> new Trie());
    }
    node.token = token;
  }

  /** The longest control token that starts there, or else an empty string. */
  String at(String text, int start) {
    String longest = "";
    Trie node = spellings;
    for (int i = start; node != null && i < text.length(); i++) {
      node = node.next.get(text.charAt(i));
      longest = node != null && node.token != null ? node.token : longest;
    }
    return longest;
  }

  /** For a template's source, and the model's named tokens. */
  String sign(String text) {
    StringBuilder signed = new StringBuilder(text);
    for (int i = 0; i < text.length(); i++) {
      int opener = OPENERS.indexOf(text.charAt(i));
      if (opener >= 0 && !at(text, i).isEmpty()) {
        signed.setCharAt(i, SIGNS.charAt(opener));
      }
    }
    return signed.toString();
  }

  /** For a model's earlier answer, in which the tags of thinking and of calls are its own. */
  String signAnswerTags(String answer) {
    String signed = answer;
    for (String tag : answerTags) {
      signed = signed.replace(tag, SIGNS.charAt(0) + tag.substring(1));
    }
    return signed;
  }

  static boolean isSign(String text, int at) {
    int opener = text.charAt(at) - SIGNS.charAt(0);
    return opener >= 0 && opener < SIGNS.length() && text.codePointAt(at) == text.charAt(at);
  }

  /** A template's output as plain text, with every control token quoted that was not signed. */
  PromptText read(String output) {
    String text = unsign(output);
    BitSet quoted = new BitSet();
    BitSet starts = possibleStarts(text);
    int at = starts.nextSetBit(0);
    while (at >= 0) {
      int length = at(text, at).length();
      boolean signed = length > 0 && isSign(output, at);
      quoted.set(at, length > 0 && !signed);
      at = starts.nextSetBit(signed ? at + length : at + 1);
    }
    return new PromptText(text, quoted);
  }

  /** {@code indexOf} is many times faster than a look at each character. */
  private BitSet possibleStarts(String text) {
    BitSet starts = new BitSet(text.length());
    for (char first : spellings.next.keySet()) {
      for (int at = text.indexOf(first); at >= 0; at = text.indexOf(first, at + 1)) {
        starts.set(at);
      }
    }
    return starts;
  }

  static String unsign(String signed) {
    char[] text = signed.toCharArray();
    for (int opener = 0; opener < SIGNS.length(); opener++) {
      char sign = SIGNS.charAt(opener);
      for (int i = signed.indexOf(sign); i >= 0; i = signed.indexOf(sign, i + 1)) {
        text[i] = isSign(signed, i) ? OPENERS.charAt(opener) : sign;
      }
    }
    return new String(text);
  }
}
