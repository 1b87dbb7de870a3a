package dev.baton.bench.streams;

import dev.baton.protocol.Wire;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How to hold a streamed conversation in each of the router's APIs. */
enum Api {
  CHAT("/v1/chat/completions", "messages", "max_tokens", "/choices/0/delta/content", "[DONE]"),
  RESPONSES("/v1/responses", "input", "max_output_tokens", "/delta", "\"response.incomplete\""),
  MESSAGES("/v1/messages", "messages", "max_tokens", "/delta/text", "\"message_stop\"");

  private static final String DATA = "data: ";

  final String route;
  private final String turnsField;
  private final String limitField;
  private final String text;
  private final String end;

  Api(String route, String turnsField, String limitField, String text, String end) {
    this.route = route;
    this.turnsField = turnsField;
    this.limitField = limitField;
    this.text = text;
    this.end = end;
  }

  /** The turns are the user's and the assistant's in turn. */
  byte[] body(List<String> turns, int answerTokens) {
    List<Map<String, String>> messages =
        IntStream.range(0, turns.size())
            .mapToObj(
                i -> Map.of("role", i % 2 == 0 ? "user" : "assistant", "content", turns.get(i)))
            .toList();
    return Wire.JSON.writeValueAsBytes(
        Map.of(turnsField, messages, limitField, answerTokens, "stream", true));
  }

  /** What a line of the stream adds to the answer. */
  String textOf(String line) {
    return line.startsWith(DATA + "{")
        ? Wire.JSON.readTree(line.substring(DATA.length())).at(text).stringValue("")
        : "";
  }

  /** Whether this line ends an answer that has run to its limit. */
  boolean isEnd(String line) {
    return line.startsWith(DATA) && line.contains(end);
  }
}
