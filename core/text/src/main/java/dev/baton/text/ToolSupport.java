package dev.baton.text;

import dev.baton.text.reply.ToolFormat;
import java.util.Set;

/** A chat template's format of tool calls, and what Baton must do in the template's place. */
public record ToolSupport(ToolFormat format, Set<Gap> gaps) {
  /** What a template lacks. */
  public enum Gap {
    /** A format that Baton knows, so the model is taught one. */
    FORMAT,
    /** It does not describe the tools to the model. */
    TOOLS,
    /** It fails on a tool with no description or no parameters. */
    BARE_TOOLS,
    /** It does not write earlier calls. */
    CALLS,
    /** It takes their arguments only as a string. */
    OBJECT_ARGUMENTS,
    /** It refuses ids other than nine letters and digits. */
    LONG_IDS,
    RESULTS,
    /** It demands an answer between a result and the user's next message. */
    USER_AFTER_RESULT,
    /** It drops the system message, at least when a result comes last. */
    SYSTEM
  }

  public boolean lacks(Gap gap) {
    return gaps.contains(gap);
  }
}
