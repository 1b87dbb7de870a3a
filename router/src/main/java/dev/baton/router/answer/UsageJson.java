package dev.baton.router.answer;

import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The {@code usage} of a chat or text completion. */
final class UsageJson {
  private UsageJson() {}

  static ObjectNode of(Usage usage) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("prompt_tokens", usage.prompt()).put("completion_tokens", usage.completion());
    json.put("total_tokens", usage.prompt() + usage.completion());
    json.putObject("prompt_tokens_details").put("cached_tokens", usage.cached());
    json.putObject("completion_tokens_details").put("reasoning_tokens", usage.reasoning());
    return json;
  }
}
