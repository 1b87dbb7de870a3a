package dev.baton.text;

import dev.baton.text.reply.ToolFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a chat template does with tools, calls and results. Baton does the rest in its place.
 *
 * @param knowsFormat whether the format is the model's own, and not one that Baton teaches it
 * @param showsTools whether the template describes the tools to the model
 * @param needsShortIds whether it refuses ids other than nine letters and digits, as Mistral's do
 * @param needsWholeTools whether it fails on a tool that has no description or no parameters
 */
public record ToolSupport(
    ToolFormat format,
    boolean knowsFormat,
    boolean showsTools,
    Calls calls,
    boolean showsResults,
    boolean showsSystem,
    boolean needsShortIds,
    boolean needsWholeTools) {

  /** How the template takes the arguments of an earlier call. */
  public enum Calls {
    AS_OBJECT,
    AS_STRING,
    NOT_AT_ALL
  }

  private static final String TOOL = "probe_tool";
  private static final String PURPOSE = "probe_purpose";
  private static final String RESULT = "probe_result";
  private static final String VALUE = "probe_value";
  private static final String SHORT_ID = "probe0001";
  private static final Map<String, String> ARGUMENTS = Map.of("key", VALUE);
  private static final Map<String, ?> SCHEMA =
      Map.of("type", "object", "properties", Map.of("key", Map.of("type", "string")));
  private static final Map<String, ?> WHOLE_TOOL =
      Map.of("name", TOOL, "description", PURPOSE, "parameters", SCHEMA);

  static ToolSupport of(Probe probe) {
    String offer = probe.render(List.of(Probe.QUESTION), tools(WHOLE_TOOL));
    boolean showsTools = offer.contains(PURPOSE);
    boolean showsSystem =
        probe
            .render(List.of(Map.of("role", "system", "content", PURPOSE), Probe.QUESTION), Map.of())
            .contains(PURPOSE);
    Calls calls = Calls.AS_OBJECT;
    Object arguments = ARGUMENTS;
    String turn = turn(probe, "", arguments, SHORT_ID);
    if (!turn.contains(VALUE) || turn.contains("'key'")) {
      calls = Calls.AS_STRING;
      arguments = ToolHistory.json(ARGUMENTS);
      turn = turn(probe, "", arguments, SHORT_ID);
    }
    Optional<ToolFormat> written = ToolFormat.writtenIn(turn, TOOL);
    // DeepSeek V3's first template writes calls only for a message with no content.
    String bare = turn(probe, null, arguments, SHORT_ID);
    boolean writesNone = !turn.contains(VALUE);
    Optional<ToolFormat> format =
        written
            .or(() -> ToolFormat.writtenIn(bare, TOOL))
            .or(() -> ToolFormat.askedForIn(offer).filter(_ -> showsTools && writesNone))
            .filter(found -> showsTools || found.tags() == null);
    if (format.isEmpty()) {
      return new ToolSupport(
          ToolFormat.HERMES, false, false, Calls.NOT_AT_ALL, false, showsSystem, false, false);
    }
    return new ToolSupport(
        format.get(),
        true,
        showsTools,
        written.isPresent() ? calls : Calls.NOT_AT_ALL,
        turn.contains(RESULT),
        showsSystem,
        written.isPresent() && turn(probe, "", arguments, "call_" + SHORT_ID).isEmpty(),
        showsTools && probe.render(List.of(Probe.QUESTION), tools(Map.of("name", TOOL))).isEmpty());
  }

  private static String turn(Probe probe, @Nullable String content, Object arguments, String id) {
    Map<String, @Nullable Object> answer = new HashMap<>();
    answer.put("role", "assistant");
    answer.put("content", content);
    answer.put("tool_calls", List.of(ToolHistory.call(id, TOOL, arguments)));
    Map<String, String> result = Map.of("role", "tool", "tool_call_id", id, "content", RESULT);
    return probe.render(List.of(Probe.QUESTION, answer, result), tools(WHOLE_TOOL));
  }

  private static Map<String, ?> tools(Map<String, ?> function) {
    return Map.of("tools", List.of(Map.of("type", "function", "function", function)));
  }
}
