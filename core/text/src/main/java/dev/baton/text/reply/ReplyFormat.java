package dev.baton.text.reply;

import java.util.Set;

/**
 * What to look for in an answer.
 *
 * @param tools the names that may be called; with none, nothing is read as a call
 * @param oneCall whether the answer ends with its first call
 * @param json whether an answer that is no call is JSON, in whose strings a tag is only text
 * @param bound whether a grammar holds the answer, so that a misspelt call would escape its schema
 */
public record ReplyFormat(
    Thinking thinking,
    ToolFormat calls,
    Set<String> tools,
    boolean oneCall,
    boolean json,
    boolean bound) {
  public static final ReplyFormat TEXT =
      new ReplyFormat(Thinking.NONE, ToolFormat.QWEN, Set.of(), false, false, false);

  /** Llama 3's template refuses a turn with two calls, so a client could not send it back. */
  public ReplyFormat {
    oneCall |= calls == ToolFormat.LLAMA_3;
  }
}
