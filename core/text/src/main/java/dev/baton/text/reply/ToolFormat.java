package dev.baton.text.reply;

import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** How a model writes a tool call. */
public enum ToolFormat {
  /** A JSON object between two tags, anywhere in the answer. Hermes models share it. */
  QWEN("arguments"),
  /** A bare JSON object at the start of the answer. */
  LLAMA_3("parameters");

  static final String OPEN = "<tool_call>";
  static final String CLOSE = "</tool_call>";

  private final String argumentsKey;

  ToolFormat(String argumentsKey) {
    this.argumentsKey = argumentsKey;
  }

  /**
   * The format in which a chat template writes the calls of earlier turns, if it is one of these.
   */
  public static Optional<ToolFormat> of(String template) {
    String text = template.replace("\\\"", "\"");
    return Stream.of(values())
        .filter(format -> text.contains(format == QWEN ? OPEN : "<|start_header_id|>"))
        .filter(format -> text.contains('"' + format.argumentsKey + "\":"))
        .findFirst();
  }

  /** The tag before a call, if the format has one. */
  public String opening() {
    return this == QWEN ? OPEN : "";
  }

  /** What lies between the opening and the arguments, as the format's models were taught it. */
  public String beforeArguments(String name) {
    String quoted = JsonMapper.shared().writeValueAsString(name);
    return (this == QWEN ? "\n" : "") + "{\"name\": %s, \"%s\": ".formatted(quoted, argumentsKey);
  }

  public String afterArguments() {
    return this == QWEN ? "}\n" + CLOSE : "}";
  }
}
