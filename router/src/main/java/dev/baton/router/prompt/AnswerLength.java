package dev.baton.router.prompt;

import static dev.baton.router.prompt.PromptEncoder.tooLong;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.SamplingDefaults;
import java.util.Objects;

/** Fits a request's answers into what its prompts leave of the context. */
record AnswerLength(ApiRequest request, SamplingDefaults defaults, int contextLimit) {
  /** OpenAI's default for text completions. A chat answer may fill the context. */
  private static final int DEFAULT_COMPLETION_TOKENS = 16;

  int maxTokens(String param, int promptTokens) {
    if (promptTokens == 0) {
      throw ApiException.invalid(param, "must make at least one token");
    }
    int room = contextLimit - promptTokens;
    Integer asked = request.stopping().maxTokens();
    int least = Objects.equals(asked, 0) ? 0 : 1;
    if (room < least) {
      throw tooLong(
          param,
          contextLimit,
          "the prompt has %d and the answer needs %d".formatted(promptTokens, least));
    }
    if (asked == null) {
      boolean chat = request.endpoint() != Endpoint.COMPLETIONS;
      return Math.min(room, chat ? defaults.maxChatTokens() : DEFAULT_COMPLETION_TOKENS);
    }
    // The Messages API needs a limit, so its clients send one whatever the context holds.
    if (asked > room && request.endpoint() != Endpoint.MESSAGES) {
      throw tooLong(
          "max_tokens",
          contextLimit,
          "the prompt has %d, which leaves %d for the answer and not the %d asked for"
              .formatted(promptTokens, room, asked));
    }
    return Math.min(asked, room);
  }
}
