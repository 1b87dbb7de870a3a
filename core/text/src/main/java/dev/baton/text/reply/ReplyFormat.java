package dev.baton.text.reply;

import java.util.Map;

/**
 * What to look for in an answer.
 *
 * @param tools those that may be called; with none, nothing is read as a call
 * @param oneCall whether the answer ends with its first call
 * @param json whether an answer that is no call is held to a schema, so that a tag in it is text
 */
public record ReplyFormat(
    ReasoningFormat reasoning,
    Thinking thinking,
    ToolFormat calls,
    Map<String, ArgumentTypes> tools,
    boolean oneCall,
    boolean json,
    Binding binding) {
  /** How far a grammar holds the answer. */
  public enum Binding {
    FREE,
    /** To its format, and to the schemas that the request insists on. */
    BOUND,
    /** To the other schemas too, since the model learns of its tools only from Baton's prompt. */
    GUIDED
  }

  /** For an answer that is all content. */
  public static ReplyFormat text(Binding binding) {
    return new ReplyFormat(
        ReasoningFormat.THINK, Thinking.NONE, ToolFormat.HERMES, Map.of(), false, false, binding);
  }

  public ReplyFormat {
    oneCall |= calls.oneCall();
  }

  /** Whether a grammar holds the answer, so that a misspelt call would escape its schema. */
  public boolean bound() {
    return binding != Binding.FREE;
  }

  /** The characters of the names that it holds. */
  public long characters() {
    return tools.entrySet().stream()
        .mapToLong(tool -> tool.getKey().length() + tool.getValue().characters())
        .sum();
  }
}
