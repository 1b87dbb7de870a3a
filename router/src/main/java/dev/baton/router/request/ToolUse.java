package dev.baton.router.request;

import dev.baton.router.error.ApiException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A request's tools, and its choice among them. The prompt shows all that are offered whatever the
 * choice, so that another choice on one turn keeps the conversation's cache.
 *
 * @param allowed those that this answer may call
 */
public record ToolUse(List<Tool> offered, List<Tool> allowed, boolean mustCall, boolean oneCall) {
  public static final ToolUse NONE = new ToolUse(List.of(), List.of(), false, false);

  /** The model may call any of the tools, or none. */
  public static ToolUse auto(List<Tool> tools, boolean oneCall) {
    Set<String> names = new HashSet<>();
    for (Tool tool : tools) {
      if (!names.add(tool.name())) {
        throw ApiException.invalid(tool.param(), "is also the name of an earlier tool");
      }
    }
    return new ToolUse(tools, tools, false, oneCall);
  }

  /** Applies one of OpenAI's three words, or Mistral's and Anthropic's {@code any}. */
  public ToolUse inMode(Field mode) {
    return switch (mode.text()) {
      case "auto" -> this;
      case "none" -> none();
      case "required", "any" -> required(mode);
      default -> throw mode.mismatch("none, auto, required or a function");
    };
  }

  public ToolUse none() {
    return new ToolUse(offered, List.of(), false, oneCall);
  }

  public ToolUse required(Field choice) {
    if (allowed.isEmpty()) {
      throw choice.invalid("asks for a call, and 'tools' is empty");
    }
    return new ToolUse(offered, allowed, true, oneCall);
  }

  /** Exactly one call, to this tool. */
  public ToolUse forced(Field name) {
    return new ToolUse(offered, among(List.of(name)).allowed, true, true);
  }

  public ToolUse among(List<Field> names) {
    Set<String> known = offered.stream().map(Tool::name).collect(Collectors.toSet());
    Set<String> chosen = new HashSet<>();
    for (Field name : names) {
      if (!known.contains(name.text())) {
        throw name.mismatch("the name of one of 'tools'");
      }
      chosen.add(name.text());
    }
    List<Tool> some = offered.stream().filter(tool -> chosen.contains(tool.name())).toList();
    return new ToolUse(offered, some, mustCall, oneCall);
  }
}
