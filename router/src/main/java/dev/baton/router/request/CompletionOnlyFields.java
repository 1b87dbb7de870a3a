package dev.baton.router.request;

import java.util.List;

/** Fields that only chat and text completions have, and that no other API may ignore. */
public final class CompletionOnlyFields {
  private static final List<String> NAMES =
      List.of("echo", "logprobs", "prompt_logprobs", "response_format", "return_token_ids");

  private static final String ADVICE = "only /v1/chat/completions and /v1/completions have it";

  private CompletionOnlyFields() {}

  public static void refuse(Field body) {
    for (String name : NAMES) {
      body.optional(name)
          .filter(field -> !field.json().isBoolean() || field.bool())
          .ifPresent(field -> {
            throw field.unsupported(ADVICE);
          });
    }
    body.optional("n")
        .filter(field -> field.integer(1, Integer.MAX_VALUE) > 1)
        .ifPresent(field -> {
          throw field.unsupported(ADVICE);
        });
  }
}
