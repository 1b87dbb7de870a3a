package dev.baton.text;

import static dev.baton.text.Probe.QUESTION;

import dev.baton.text.ToolSupport.Gap;
import dev.baton.text.reply.FormatDetector;
import dev.baton.text.reply.ToolFormat;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a template's {@link ToolSupport} by rendering a tool, a call and its result. */
final class ToolProbe {
  private static final String TOOL = "probe_tool";
  private static final String PURPOSE = "probe_purpose";
  private static final String KEY = "probe_key";
  private static final String VALUE = "probe_value";
  private static final String RESULT = "probe_result";
  private static final String RULE = "probe_rule";
  private static final String SHORT_ID = "probe0001";
  private static final Map<String, ?> SYSTEM = Map.of("role", "system", "content", RULE);
  private static final Map<String, ?> SCHEMA =
      Map.of("type", "object", "properties", Map.of(KEY, Map.of("type", "string")));
  private static final Map<String, ?> TOOLS =
      tools(Map.of("name", TOOL, "description", PURPOSE, "parameters", SCHEMA));

  private final Probe probe;
  private final Set<Gap> gaps = EnumSet.noneOf(Gap.class);
  private Object arguments = Map.of(KEY, VALUE);

  ToolProbe(Probe probe) {
    this.probe = probe;
  }

  ToolSupport run() {
    String offer = probe.render(List.of(QUESTION), TOOLS);
    note(Gap.TOOLS, !offer.contains(PURPOSE));
    String turn = render(turn("", SHORT_ID));
    if (!turn.contains(VALUE) || turn.contains("'" + KEY + "'")) { // as Python prints a dict
      gaps.add(Gap.OBJECT_ARGUMENTS);
      arguments = ToolHistory.json(arguments);
      turn = render(turn("", SHORT_ID));
    }
    note(Gap.CALLS, !turn.contains(VALUE));
    note(Gap.RESULTS, !turn.contains(RESULT));
    return format(offer, turn).map(this::ofKnownFormat).orElseGet(this::ofNoFormat);
  }

  private Optional<ToolFormat> format(String offer, String turn) {
    boolean showsTools = !gaps.contains(Gap.TOOLS);
    return FormatDetector.writtenIn(turn, TOOL, KEY)
        // DeepSeek V3's first template writes calls only for a message with no content.
        .or(() -> FormatDetector.writtenIn(render(turn(null, SHORT_ID)), TOOL, KEY))
        .or(() ->
            FormatDetector.askedForIn(offer).filter(_ -> showsTools && gaps.contains(Gap.CALLS)))
        .filter(found -> found.tags() == null || (showsTools && !gaps.contains(Gap.CALLS)));
  }

  private ToolSupport ofKnownFormat(ToolFormat format) {
    note(Gap.BARE_TOOLS, probe.render(List.of(QUESTION), tools(Map.of("name", TOOL))).isEmpty());
    note(Gap.LONG_IDS, !gaps.contains(Gap.CALLS) && render(turn("", "call_" + SHORT_ID)).isEmpty());
    List<Map<?, ?>> turn =
        gaps.contains(Gap.RESULTS) ? new ArrayList<>(List.of(QUESTION)) : turn("", SHORT_ID);
    turn.addFirst(SYSTEM);
    note(Gap.SYSTEM, !render(turn).contains(RULE));
    turn.removeFirst();
    turn.add(QUESTION);
    note(Gap.USER_AFTER_RESULT, !gaps.contains(Gap.RESULTS) && render(turn).isEmpty());
    return new ToolSupport(format, Set.copyOf(gaps));
  }

  private ToolSupport ofNoFormat() {
    gaps.clear();
    gaps.addAll(List.of(Gap.FORMAT, Gap.TOOLS, Gap.CALLS, Gap.RESULTS));
    note(Gap.SYSTEM, !probe.render(List.of(SYSTEM, QUESTION), Map.of()).contains(RULE));
    return new ToolSupport(ToolFormat.HERMES, Set.copyOf(gaps));
  }

  private void note(Gap gap, boolean found) {
    if (found) {
      gaps.add(gap);
    }
  }

  private String render(List<Map<?, ?>> messages) {
    return probe.render(messages, TOOLS);
  }

  private List<Map<?, ?>> turn(@Nullable String content, String id) {
    Map<String, @Nullable Object> answer = new HashMap<>();
    answer.put("role", "assistant");
    answer.put("content", content);
    answer.put("tool_calls", List.of(ToolHistory.call(id, TOOL, arguments)));
    Map<String, String> result = Map.of("role", "tool", "tool_call_id", id, "content", RESULT);
    return new ArrayList<>(List.of(QUESTION, answer, result));
  }

  private static Map<String, ?> tools(Map<String, ?> function) {
    return Map.of("tools", List.of(Map.of("type", "function", "function", function)));
  }
}
