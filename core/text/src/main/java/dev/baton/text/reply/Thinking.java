package dev.baton.text.reply;

/** Whether an answer starts with a reasoning model's thinking. */
public enum Thinking {
  /** The model does not think, or the prompt has closed its thinking. */
  NONE,
  /** The model may open it. */
  POSSIBLE,
  /** The prompt has opened it. */
  BEGUN,
  /** The prompt ends in the middle of it. */
  UNDER_WAY
}
