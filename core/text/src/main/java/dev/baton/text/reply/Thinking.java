package dev.baton.text.reply;

/** Whether an answer starts with a reasoning model's thinking. */
public enum Thinking {
  /** The model does not think, or the prompt has closed its thinking. */
  NONE,
  /** The model may open it. */
  POSSIBLE,
  /** The prompt has opened it. */
  BEGUN;

  public static final String OPEN = "<think>";
  public static final String CLOSE = "</think>";

  /** For a reasoning model's answer to this prompt. */
  public static Thinking after(String prompt) {
    String text = prompt.stripTrailing();
    if (text.endsWith(OPEN)) {
      return BEGUN;
    }
    return text.endsWith(CLOSE) ? NONE : POSSIBLE;
  }
}
