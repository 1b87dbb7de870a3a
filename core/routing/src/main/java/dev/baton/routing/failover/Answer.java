package dev.baton.routing.failover;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.PromptLogprobs;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The tokens and prompt scores accepted for one choice, each exactly once and in order. */
final class Answer {
  private final Generation request;
  private final int promptLength;
  private final int maxLength;

  /** Positions [promptLength, length). The prompt is shared with the request's other choices. */
  private int[] generated = new int[0];

  private int length;
  private List<Logprobs> promptLogprobs = new ArrayList<>();
  private int cachedTokens;
  private boolean finished;

  Answer(Generation request) {
    this.request = request;
    this.promptLength = request.tokens().length;
    this.length = promptLength;
    this.maxLength = Math.addExact(promptLength, request.maxTokens());
  }

  /** What is left to do, as the order of a new attempt. */
  Generation rest(AttemptId id) {
    if (!hasBegun()) {
      promptLogprobs = new ArrayList<>(); // this attempt reports them from the start
    }
    return request.resume(id, hasBegun() ? soFar() : request.tokens());
  }

  private int[] soFar() {
    int[] tokens = Arrays.copyOf(request.tokens(), length);
    System.arraycopy(generated, 0, tokens, promptLength, length - promptLength);
    return tokens;
  }

  int length() {
    return length;
  }

  boolean hasBegun() {
    return length > promptLength;
  }

  boolean isFinished() {
    return finished;
  }

  int cachedTokens() {
    return cachedTokens;
  }

  List<Logprobs> promptLogprobs() {
    return Collections.unmodifiableList(promptLogprobs);
  }

  Verdict start(Started started) {
    if (!hasBegun()) {
      cachedTokens = started.cachedTokens();
    }
    return new Verdict.Skipped();
  }

  Verdict score(PromptLogprobs scores) {
    if (scores.position() != promptLogprobs.size() + 1 || scores.entries().size() > scoresDue()) {
      return misscored();
    }
    promptLogprobs.addAll(scores.entries());
    finished = scoresDue() == 0 && maxLength == promptLength;
    return finished ? new Verdict.Scored() : new Verdict.Skipped();
  }

  Verdict extend(Token token) {
    if (token.position() < length) {
      return new Verdict.Skipped();
    }
    if (token.position() > length) {
      return broken("it sent position %d when %d was due".formatted(token.position(), length));
    }
    if (scoresDue() > 0 || length == maxLength) {
      return misscored();
    }
    int made = length++ - promptLength;
    if (made == generated.length) {
      generated = Arrays.copyOf(generated, Math.min(made + 256 + made / 4, request.maxTokens()));
    }
    generated[made] = token.id();
    FinishReason finish =
        token.finish() == null && length == maxLength ? FinishReason.LENGTH : token.finish();
    finished = finish != null;
    return new Verdict.Accepted(new Token(token.position(), token.id(), token.logprobs(), finish));
  }

  private int scoresDue() {
    return request.promptLogprobs() == null ? 0 : promptLength - 1 - promptLogprobs.size();
  }

  private static Verdict misscored() {
    return broken("its log-probabilities do not match the prompt");
  }

  private static Verdict broken(String message) {
    return new Verdict.Broken(new Failed(Failure.NODE, message));
  }
}
