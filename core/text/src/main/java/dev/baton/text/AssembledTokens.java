package dev.baton.text;

import java.util.BitSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Finds the control tokens that a template builds from parts, as in {@code '<|' + role + '|>'}.
 * They are not {@linkplain ControlTokens signed}, so at first they pass for a client's. They are
 * the template's if they stay in place when whatever the client may have put into them is masked.
 */
final class AssembledTokens {
  private static final char MASK = '?';

  private final ControlTokens controls;
  private final Function<Conversation, PromptText> template;
  private final PromptText prompt;
  private final BitSet candidates;
  private Conversation conversation;

  private AssembledTokens(
      ControlTokens controls,
      Function<Conversation, PromptText> template,
      Conversation conversation) {
    this.controls = controls;
    this.template = template;
    this.conversation = conversation;
    this.prompt = template.apply(conversation);
    this.candidates = (BitSet) prompt.quoted().clone();
  }

  /** Runs the template, and again only if its output spells a control token that is not signed. */
  static PromptText render(
      ControlTokens controls,
      Function<Conversation, PromptText> template,
      Conversation conversation) {
    AssembledTokens own = new AssembledTokens(controls, template, conversation);
    own.keepSurvivorsOf(AssembledTokens::punctuationMask);
    own.keepSurvivorsOf(AssembledTokens::wordMask);
    own.prompt.quoted().andNot(own.candidates);
    return own.prompt;
  }

  private void keepSurvivorsOf(Function<Set<String>, UnaryOperator<String>> mask) {
    if (candidates.isEmpty()) {
      return;
    }
    Set<String> tokens =
        candidates.stream()
            .mapToObj(at -> controls.at(prompt.text(), at))
            .collect(Collectors.toSet());
    Conversation masked = conversation.withTexts(mask.apply(tokens));
    if (masked.equals(conversation)) {
      return;
    }
    conversation = masked;
    PromptText other = template.apply(masked);
    if (!other.quoted().isEmpty() && !differsOnlyByMasks(other.text())) {
      throw new TemplateException(
          "it builds control tokens from parts, and cannot keep these messages out of them");
    }
    candidates.and(other.quoted());
  }

  private boolean differsOnlyByMasks(String masked) {
    String text = prompt.text();
    boolean same = masked.length() == text.length();
    for (int i = 0; same && i < text.length(); i++) {
      same = masked.charAt(i) == text.charAt(i) || masked.charAt(i) == MASK;
    }
    return same;
  }

  /** Hides the tokens' punctuation, or the first letter of a token that has none. */
  private static UnaryOperator<String> punctuationMask(Set<String> tokens) {
    BitSet hidden = new BitSet();
    for (String token : tokens) {
      String punctuation = token.replaceAll("(?U)[\\w\\s\\x{10000}-\\x{10FFFF}]", "");
      (punctuation.isEmpty() ? token.substring(0, 1) : punctuation).chars().forEach(hidden::set);
    }
    return text -> {
      char[] masked = text.toCharArray();
      boolean inSignedTag = false;
      for (int i = 0; i < masked.length; i++) {
        inSignedTag |= ControlTokens.isSign(text, i);
        masked[i] = hidden.get(masked[i]) && !inSignedTag ? MASK : masked[i];
        inSignedTag &= text.charAt(i) != '>' && text.charAt(i) != ']';
      }
      return new String(masked);
    };
  }

  /** Hides a text that is a part of a token, such as the name in {@code '<' + name + '>'}. */
  private static UnaryOperator<String> wordMask(Set<String> tokens) {
    String all = String.join("\n", tokens).toLowerCase(Locale.ROOT);
    return text ->
        all.contains(text.strip().toLowerCase(Locale.ROOT))
            ? text.replaceAll("\\S", String.valueOf(MASK))
            : text;
  }
}
