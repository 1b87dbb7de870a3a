package dev.baton.model;

import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A token that is found by its spelling before a text is split. The flags are Hugging Face's. */
public record AddedToken(
    String content,
    boolean special,
    boolean normalized,
    boolean lstrip,
    boolean rstrip,
    boolean singleWord) {
  private static final Set<String> ANSWER_TAGS =
      Set.of("<think>", "</think>", "<tool_call>", "</tool_call>");

  private static final Pattern MARKUP = Pattern.compile("(?Us)(?=.*\\p{L})[^\\w\\s].+[^\\w\\s]");

  /** Gemma has tokens for these, which are text. {@code <s>} is left out, as other models' BOS. */
  private static final Pattern HTML =
      Pattern.compile(
          "</?(a|b|blockquote|body|caption|code|div|em|footer|h[1-6]|html|i|iframe|img|li|span"
              + "|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|u|ul)>");

  /** From a bare spelling or an object, with Hugging Face's defaults for what it leaves out. */
  static AddedToken of(JsonNode json, boolean forceSpecial) {
    boolean special = forceSpecial || json.path("special").asBoolean(false);
    return new AddedToken(
        (json.isObject() ? json.path("content") : json).asString(""),
        special,
        json.path("normalized").asBoolean(!special),
        json.path("lstrip").asBoolean(false),
        json.path("rstrip").asBoolean(false),
        json.path("single_word").asBoolean(false));
  }

  /** Whether a client may send it back in an answer, around the thinking or a tool call. */
  public boolean isAnswerTag() {
    return ANSWER_TAGS.contains(content);
  }

  /**
   * Whether it gives a prompt structure, as opposed to a word that a fine-tune has added. Not all
   * such tokens are marked special: Qwen's {@code <tool_response>} is not.
   */
  public boolean isControl() {
    return special || (MARKUP.matcher(content).matches() && !HTML.matcher(content).matches());
  }
}
