package dev.baton.text;

import java.util.BitSet;

/**
 * A text to tokenize.
 *
 * @param quoted where a control token is spelled that must stay text, because a client wrote it
 */
public record PromptText(String text, BitSet quoted) {
  /** A text in which every added token counts as that token. */
  public static PromptText raw(String text) {
    return new PromptText(text, new BitSet());
  }
}
