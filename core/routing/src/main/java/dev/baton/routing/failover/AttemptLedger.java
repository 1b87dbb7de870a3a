package dev.baton.routing.failover;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.PromptLogprobs;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Logprobs;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Demand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tokens accepted for one choice, and the attempts that made them. Every attempt gets the same
 * seed and continues from all accepted tokens, so the answer does not depend on how many it took.
 * Thread-safe.
 */
public final class AttemptLedger {
  /** Keeps a request that crashes its node from taking a whole cluster down. */
  public static final int MAX_ATTEMPTS = 4;

  private record Attempt(AttemptId id, Assignment nodes) {}

  private final Generation request;
  private final int promptLength;
  private final int maxLength;
  private final Set<String> failed = new HashSet<>();
  private final Set<String> busy = new HashSet<>();

  /** [0, promptLength) is the prompt, and [promptLength, length) the answer so far. */
  private int[] tokens;

  private int length;
  private int attempts;
  private List<Logprobs> promptLogprobs = new ArrayList<>();
  private int cachedTokens;
  private boolean finished;
  private @Nullable Attempt current;
  private @Nullable Failed lastFailure;
  private @Nullable Fingerprint begunBy;

  /** Starts from the whole of what the client asked for, as a first attempt would carry it. */
  public AttemptLedger(Generation request) {
    this.request = request;
    this.tokens = request.tokens().clone();
    this.promptLength = tokens.length;
    this.length = promptLength;
    this.maxLength = Math.addExact(promptLength, request.maxTokens());
  }

  /** Whether the answer is unfinished, and another attempt is allowed and could help. */
  public synchronized boolean mayAttempt() {
    return !finished
        && attempts < MAX_ATTEMPTS
        && (lastFailure == null || lastFailure.cause() != Failure.INVALID);
  }

  public synchronized Demand demand() {
    return new Demand(length, Set.copyOf(failed), Set.copyOf(busy), begunBy);
  }

  /** Opens the next attempt. From here on nothing from an earlier one is accepted. */
  public synchronized DecodeOrder begin(Assignment nodes) {
    if (!mayAttempt()) {
      throw new IllegalStateException("no further attempt may be made");
    }
    AttemptId id = new AttemptId(request.attempt().choiceId(), attempts++);
    current = new Attempt(id, nodes);
    if (length == promptLength) {
      promptLogprobs = new ArrayList<>(); // this attempt reports them from the start
    }
    Generation rest = request.resume(id, Arrays.copyOf(tokens, length));
    return new DecodeOrder(nodes.decode().id(), rest, nodes.prefill().map(Node::peer).orElse(null));
  }

  public synchronized Verdict judge(AttemptId id, GenerationEvent event) {
    Attempt attempt = current;
    if (attempt == null || !attempt.id().equals(id)) {
      return new Verdict.Skipped();
    }
    return switch (event) {
      case Started started -> start(started);
      case PromptLogprobs scores -> score(attempt, scores);
      case Token token -> extend(attempt, token);
      case GenerationEvent.Draining _, GenerationEvent.Yielded _ -> new Verdict.Skipped();
      case Failed failure -> fail(attempt, failure);
    };
  }

  public synchronized boolean isFinished() {
    return finished;
  }

  public synchronized Optional<Failed> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  /** The cache hit of the attempt that made the first token. A later one may hit its own KV. */
  public synchronized int cachedTokens() {
    return cachedTokens;
  }

  /**
   * Whole, and never changed again, once a token or {@link Verdict.Scored} has been the verdict.
   */
  public synchronized List<Logprobs> promptLogprobs() {
    return Collections.unmodifiableList(promptLogprobs);
  }

  private Verdict start(Started started) {
    if (length == promptLength) {
      cachedTokens = started.cachedTokens();
    }
    return new Verdict.Skipped();
  }

  private Verdict score(Attempt attempt, PromptLogprobs scores) {
    if (scores.position() != promptLogprobs.size() + 1 || scores.entries().size() > scoresDue()) {
      return misscored(attempt);
    }
    promptLogprobs.addAll(scores.entries());
    if (scoresDue() > 0 || maxLength > promptLength) {
      return new Verdict.Skipped();
    }
    finished = true;
    current = null;
    return new Verdict.Scored();
  }

  private int scoresDue() {
    return request.promptLogprobs() == null ? 0 : promptLength - 1 - promptLogprobs.size();
  }

  private Verdict misscored(Attempt attempt) {
    return fail(attempt, new Failed(Failure.NODE, "its log-probabilities do not match the prompt"));
  }

  private Verdict extend(Attempt attempt, Token token) {
    if (token.position() < length) {
      return new Verdict.Skipped();
    }
    if (token.position() > length) {
      String gap = "it sent position %d when %d was due".formatted(token.position(), length);
      return fail(attempt, new Failed(Failure.NODE, gap));
    }
    if (scoresDue() > 0 || length == maxLength) {
      return misscored(attempt);
    }
    if (length == tokens.length) {
      tokens = Arrays.copyOf(tokens, (int) Math.min(2L * length, maxLength));
    }
    tokens[length++] = token.id();
    begunBy = attempt.nodes().decode().status().fingerprint();

    FinishReason finish =
        token.finish() == null && length == maxLength ? FinishReason.LENGTH : token.finish();
    if (finish != null) {
      finished = true;
      current = null;
    }
    return new Verdict.Accepted(new Token(token.position(), token.id(), token.logprobs(), finish));
  }

  private Verdict fail(Attempt attempt, Failed failure) {
    Node decode = attempt.nodes().decode();
    switch (failure.cause()) {
      case BUSY, DRAINING -> busy.add(decode.id());
      case PREFILL_BUSY, PREFILL_DRAINING ->
          busy.add(attempt.nodes().prefill().orElse(decode).id());
      case NODE, ENGINE -> failed.add(decode.id());
      case HANDOFF, PREFILL_ENGINE -> failed.add(attempt.nodes().prefill().orElse(decode).id());
      case INVALID -> {}
    }
    current = null;
    lastFailure = failure;
    return new Verdict.Broken(failure);
  }
}
