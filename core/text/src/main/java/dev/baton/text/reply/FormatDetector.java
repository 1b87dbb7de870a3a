package dev.baton.text.reply;

import java.util.Optional;
import java.util.function.Predicate;

/** Tells a format of tool calls from a prompt that a template has rendered. */
public final class FormatDetector {
  private FormatDetector() {}

  /**
   * The format in which a prompt has a call of this tool, with this first argument. White space
   * only breaks a tie.
   */
  public static Optional<ToolFormat> writtenIn(String prompt, String tool, String key) {
    String squeezed = squeeze(prompt);
    return first(format -> prompt.contains(start(format, tool, key)))
        .or(() -> first(format -> squeezed.contains(squeeze(start(format, tool, key)))))
        .or(() -> first(format -> hasVariant(format, prompt, tool)));
  }

  /** The format that a prompt asks for, where a template writes no calls to tell it by. */
  public static Optional<ToolFormat> askedForIn(String prompt) {
    return first(format ->
        format.isJson()
            && !format.opening().isEmpty()
            && prompt.contains(format.opening())
            && (!format.lead().isEmpty() || prompt.contains("\"arguments\"")));
  }

  /** A first call, up to its first key, without which a tool's definition would pass for one. */
  private static String start(ToolFormat format, String tool, String key) {
    String argument = format.tags() == null ? "{\"" : format.tags().beforeKey();
    return format.opening() + format.lead() + format.beforeArguments(tool) + argument + key;
  }

  /** A variant that only leaves out a mark could be another family's format. */
  private static boolean hasVariant(ToolFormat format, String prompt, String tool) {
    String head = format.opening() + format.beforeArguments("{name}");
    return format.variants().stream()
        .filter(variant -> !head.contains(variant))
        .flatMap(variant -> Mark.of(Mark.Kind.HEAD, variant).pattern().matcher(prompt).results())
        .anyMatch(match -> match.group(1).equals(tool));
  }

  private static String squeeze(String text) {
    return text.replaceAll("\\s", "");
  }

  private static Optional<ToolFormat> first(Predicate<ToolFormat> test) {
    return ToolFormat.ALL.stream().filter(test).findFirst();
  }
}
