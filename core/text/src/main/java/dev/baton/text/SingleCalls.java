package dev.baton.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits a turn with several calls into turns of one call and its result. Llama 3's template
 * refuses such a turn, and gpt-oss's drops all calls but the first.
 */
final class SingleCalls {
  private SingleCalls() {}

  static List<Map<?, ?>> of(List<? extends Map<?, ?>> messages) {
    List<Map<?, ?>> split = new ArrayList<>();
    int at = 0;
    while (at < messages.size()) {
      Map<?, ?> message = messages.get(at++);
      List<Map<?, ?>> calls = ToolHistory.objects(message.get("tool_calls"));
      if (calls.size() < 2) {
        split.add(message);
        continue;
      }
      List<Map<?, ?>> results = new ArrayList<>();
      while (at < messages.size() && "tool".equals(messages.get(at).get("role"))) {
        results.add(messages.get(at++));
      }
      interleave(message, calls, results, split);
    }
    return split;
  }

  /** A result follows the call that it names, or else the call at its own position. */
  private static void interleave(
      Map<?, ?> message, List<Map<?, ?>> calls, List<Map<?, ?>> results, List<Map<?, ?>> out) {
    List<List<Map<?, ?>>> turns = new ArrayList<>();
    Map<@Nullable Object, List<Map<?, ?>>> byId = new HashMap<>();
    for (Map<?, ?> call : calls) {
      Map<?, ?> turn = turns.isEmpty() ? message : Map.of("role", "assistant", "content", "");
      turns.add(new ArrayList<>(List.of(Conversation.with(turn, "tool_calls", List.of(call)))));
      byId.put(call.get("id"), turns.getLast());
    }
    boolean idsDiffer = byId.size() == calls.size();
    for (int i = 0; i < results.size(); i++) {
      List<Map<?, ?>> named = idsDiffer ? byId.get(results.get(i).get("tool_call_id")) : null;
      (named != null ? named : turns.get(Math.min(i, turns.size() - 1))).add(results.get(i));
    }
    turns.forEach(out::addAll);
  }
}
