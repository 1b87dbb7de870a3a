package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A whole response from the router. */
record Reply(HttpResponse<String> http) {
  int status() {
    return http.statusCode();
  }

  String header(String name) {
    return http.headers().firstValue(name).orElse(null);
  }

  JsonNode json() {
    return JsonMapper.shared().readTree(http.body());
  }

  boolean isDone() {
    return http.body().endsWith("data: [DONE]\n\n");
  }

  /** The events of a stream, or the one body of an unstreamed answer. */
  List<JsonNode> parts() {
    assertThat(status()).as(http.body()).isEqualTo(200);
    if (!header("content-type").startsWith("text/event-stream")) {
      return List.of(json());
    }
    return Stream.of(http.body().split("\n\n"))
        .filter(event -> !event.equals("data: [DONE]"))
        .map(Reply::dataOf)
        .toList();
  }

  /** An event that has a type is named after it. */
  private static JsonNode dataOf(String event) {
    String line = event.lines().toList().getLast();
    assertThat(line).startsWith("data: ");
    JsonNode data = JsonMapper.shared().readTree(line.substring("data: ".length()));
    String name = data.has("type") ? "event: " + data.get("type").stringValue() + "\n" : "";
    assertThat(event).isEqualTo(name + line);
    return data;
  }

  String text() {
    return joined("/choices/0/text")
        + joined("/choices/0/message/content")
        + joined("/choices/0/delta/content");
  }

  /** The text of each choice, by index. */
  List<String> texts() {
    Map<Integer, String> texts = new TreeMap<>();
    for (JsonNode part : parts()) {
      for (JsonNode choice : part.get("choices")) {
        String text = choice.findPath(choice.has("text") ? "text" : "content").asString("");
        texts.merge(choice.get("index").intValue(), text, String::concat);
      }
    }
    assertThat(texts.keySet()).allMatch(index -> index >= 0 && index < texts.size());
    return List.copyOf(texts.values());
  }

  /** Of the first choice, with {@code return_token_ids}. */
  int[] tokenIds() {
    return parts().stream()
        .flatMap(part -> part.at("/choices/0/token_ids").valueStream())
        .mapToInt(JsonNode::intValue)
        .toArray();
  }

  String finishReason() {
    return joined("/choices/0/finish_reason");
  }

  /** Checks the status and OpenAI's error shape, and returns the message. */
  String error(int status, String param) {
    assertThat(status()).as(http.body()).isEqualTo(status);
    assertThat(header("content-type")).isEqualTo("application/json");
    assertThat(header("x-request-id")).isNotBlank();
    JsonNode error = json().get("error");
    assertThat(error.propertyNames()).containsExactly("message", "type", "param", "code");
    assertThat(error.get("param").stringValue(null)).isEqualTo(param);
    return error.get("message").stringValue();
  }

  private String joined(String pointer) {
    return parts().stream()
        .map(part -> part.at(pointer))
        .filter(JsonNode::isString)
        .map(JsonNode::stringValue)
        .collect(Collectors.joining());
  }
}
