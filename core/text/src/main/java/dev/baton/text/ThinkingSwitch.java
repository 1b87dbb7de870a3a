package dev.baton.text;

import static dev.baton.text.ChatTemplate.EFFORTS;

import dev.baton.text.reply.ReasoningFormat;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The variables by which a template turns thinking on or off, or sets its effort.
 *
 * @param flags those that change the prompt
 * @param efforts the values that {@code reasoning_effort} takes; none if it changes nothing
 */
record ThinkingSwitch(List<String> flags, List<String> efforts) {
  private static final String EFFORT = "reasoning_effort";
  private static final String NONE = "none";

  static ThinkingSwitch of(Probe probe, String source, Optional<ReasoningFormat> format) {
    List<String> flags =
        Stream.of("enable_thinking", "thinking")
            .filter(flag -> !render(probe, flag, true).equals(render(probe, flag, false)))
            .toList();
    List<String> known = format.map(ReasoningFormat::efforts).orElse(List.of());
    // Some templates take a level that they do not name for their highest.
    List<String> named =
        EFFORTS.stream()
            .filter(it -> source.contains('"' + it + '"') || source.contains("'" + it + "'"))
            .toList();
    Map<String, String> prompts =
        (!known.isEmpty() ? known : named.size() > 1 ? named : EFFORTS)
            .stream().collect(Collectors.toMap(it -> it, it -> render(probe, EFFORT, it)));
    prompts.values().removeIf(String::isEmpty);
    boolean matters = prompts.values().stream().distinct().count() > 1;
    return new ThinkingSwitch(
        flags, EFFORTS.stream().filter(it -> matters && prompts.containsKey(it)).toList());
  }

  Map<String, Object> turned(boolean on) {
    Map<String, Object> variables = new HashMap<>();
    flags.forEach(flag -> variables.put(flag, on));
    if (flags.isEmpty() && (!on || efforts.contains(NONE))) {
      nearest(on ? "medium" : NONE).ifPresent(effort -> variables.put(EFFORT, effort));
    }
    return variables;
  }

  Map<String, Object> at(String effort) {
    Map<String, Object> variables = turned(!effort.equals(NONE));
    nearest(effort).ifPresent(taken -> variables.put(EFFORT, taken));
    return variables;
  }

  /** Of two that are as near, the greater. Only {@code none} turns thinking off. */
  private Optional<String> nearest(String effort) {
    return efforts.reversed().stream()
        .filter(taken -> !taken.equals(NONE) || effort.equals(NONE))
        .min(
            Comparator.comparingInt(
                taken -> Math.abs(EFFORTS.indexOf(taken) - EFFORTS.indexOf(effort))));
  }

  private static String render(Probe probe, String variable, Object value) {
    return probe.render(List.of(Probe.QUESTION), Map.of(variable, value));
  }
}
