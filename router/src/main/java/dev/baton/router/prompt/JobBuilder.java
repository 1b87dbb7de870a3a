package dev.baton.router.prompt;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.ThinkingBudget;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Limits;
import dev.baton.text.reply.ReplyFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a request's tokenized prompts into what the nodes are asked, a choice at a time. */
final class JobBuilder {
  /** Twice what ordinary text has. A token of blanks may have hundreds. */
  private static final long CHARACTERS_PER_TOKEN = 8;

  private final String id = UUID.randomUUID().toString().replace("-", "");
  private final List<Generation> choices = new ArrayList<>();
  private final List<Echo> echoes = new ArrayList<>();
  private final String requestId;
  private final ApiRequest request;
  private final ReplyFormat reply;
  private final int[] stopTokens;
  private final Limits limits;
  private final @Nullable Grammar grammar;
  private long repeatedTokens;
  private long echoedCharacters;

  JobBuilder(
      String requestId, ApiRequest request, ReplyFormat reply, int[] stopTokens, Limits limits) {
    this.requestId = requestId;
    this.reply = reply;
    this.grammar = AnswerGrammar.of(request.structure(), reply, request.schemaLimits());
    this.request = request;
    this.stopTokens = stopTokens;
    this.limits = limits;
  }

  void addChoices(
      ApiRequest.Input input, int[] prompt, int maxTokens, @Nullable ThinkingBudget budget) {
    if (input.sampling().adjustments().minTokens() > maxTokens) {
      throw ApiException.invalid(
          "min_tokens", "may not exceed 'max_tokens', which is %d here".formatted(maxTokens));
    }
    countRepeated(prompt.length);
    for (int choice = 0; choice < request.n(); choice++) {
      choices.add(
          new Generation(
              new AttemptId(requestId + "/" + id + "-" + choices.size(), 0),
              prompt,
              maxTokens,
              stopTokens,
              input.samplingOf(choice, budget),
              request.output().topLogprobs(),
              prompt.length,
              request.cacheSalt(),
              promptLogprobs(choice, maxTokens),
              grammar));
    }
  }

  /** The first choice scores the prompt for all. An order that makes no token must score. */
  private @Nullable Integer promptLogprobs(int choice, int maxTokens) {
    Integer alternatives = request.output().promptAlternatives();
    if (maxTokens == 0) {
      return Objects.requireNonNullElse(alternatives, 0);
    }
    return choice == 0 ? alternatives : null;
  }

  /** What an answer repeats of its prompt is held whole, even for a stream. A chat has it once. */
  private void countRepeated(int tokens) {
    ApiRequest.Output output = request.output();
    boolean chat = request.endpoint() != Endpoint.COMPLETIONS;
    int scored = output.promptLogprobs() == null ? 0 : 1 + output.promptLogprobs();
    int weight = (output.echo() ? output.tokenWeight() : 0) + scored + (output.tokenIds() ? 1 : 0);
    repeatedTokens += (long) tokens * weight * (chat ? 1 : request.n());
    if (repeatedTokens > limits.maxHeldTokens()) {
      throw ApiException.invalid(
          output.echo() ? "echo" : scored > 0 ? "prompt_logprobs" : "return_token_ids",
          "would repeat more than the limit of %d tokens and alternatives"
              .formatted(limits.maxHeldTokens()));
    }
  }

  void addEcho(Echo echo) {
    echoedCharacters += (long) echo.text().length() * request.n();
    long most = Math.max(limits.maxBodyBytes(), CHARACTERS_PER_TOKEN * limits.maxHeldTokens());
    if (echoedCharacters > most) {
      throw ApiException.invalid(
          "echo", "would repeat more than the limit of %d characters".formatted(most));
    }
    echoes.add(echo);
  }

  Job build() {
    return new Job(id, request.spent(), choices, echoes, reply);
  }
}
