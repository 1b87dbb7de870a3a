package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decode node's answer to one attempt: {@link Started}, any {@link PromptLogprobs}, then tokens
 * up to one that carries a finish reason. After a hand-off, {@link Transferred} precedes the second
 * token. {@link Draining} may come, and {@link Failed} may end it, at any point; {@link Yielded}
 * may end it after a token. A stream that ends before an event that {@link #isLast} was cut.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = GenerationEvent.Started.class, name = "started"),
  @JsonSubTypes.Type(value = GenerationEvent.PromptLogprobs.class, name = "prompt"),
  @JsonSubTypes.Type(value = GenerationEvent.Token.class, name = "token"),
  @JsonSubTypes.Type(value = GenerationEvent.Transferred.class, name = "transferred"),
  @JsonSubTypes.Type(value = GenerationEvent.Draining.class, name = "draining"),
  @JsonSubTypes.Type(value = GenerationEvent.Yielded.class, name = "yielded"),
  @JsonSubTypes.Type(value = GenerationEvent.Failed.class, name = "failed")
})
public sealed interface GenerationEvent {
  @JsonIgnore
  default boolean isLast() {
    return switch (this) {
      case Started _, Transferred _, Draining _ -> false;
      case PromptLogprobs scores -> scores.finish() != null;
      case Token token -> token.finish() != null;
      case Yielded _, Failed _ -> true;
    };
  }

  /** The node that computes the prompt has begun, and found {@code cachedTokens} of it cached. */
  record Started(int cachedTokens) implements GenerationEvent {}

  /**
   * The log-probabilities of consecutive tokens of the prompt, each given all before it. An
   * attempt's events cover positions [1, promptLength) once, in order, before its first token.
   * Position 0 has no entry, so a prompt of one token has no event unless one must carry the
   * finish.
   *
   * @param position of the token that the first entry scores
   * @param entries at most {@link #MAX_ENTRIES}
   * @param finish {@link FinishReason#LENGTH} on the last of them if {@link Generation#maxTokens}
   *     is 0, and then no token follows; otherwise null
   */
  record PromptLogprobs(int position, List<Logprobs> entries, @Nullable FinishReason finish)
      implements GenerationEvent {
    /** Keeps a message with every alternative under 64 KiB. */
    public static final int MAX_ENTRIES = 64;

    public PromptLogprobs {
      entries = List.copyOf(entries);
      if (position < 1 || entries.size() > MAX_ENTRIES) {
        throw new IllegalArgumentException(
            "prompt log-probabilities start at position 1, at most %d at a time"
                .formatted(MAX_ENTRIES));
      }
    }
  }

  /** A new token, whose {@code position} counts from the start of the prompt. */
  record Token(int position, int id, @Nullable Logprobs logprobs, @Nullable FinishReason finish)
      implements GenerationEvent {}

  /**
   * The hand-off has just been committed, {@code elapsedNanos} after its first read began and
   * {@code tailNanos} after the lender's token arrived, which is usually still held back.
   */
  record Transferred(long bytes, long elapsedNanos, long tailNanos) implements GenerationEvent {}

  /**
   * The node has begun to drain or has turned to prefill, and its status says so. The attempt goes
   * on.
   */
  record Draining() implements GenerationEvent {}

  /** Every token has been sent, and the KV is parked for an order that names this attempt. */
  record Yielded() implements GenerationEvent {}

  record Failed(Failure cause, String message) implements GenerationEvent {
    /** Why an order is invalid is for its client alone, since the message may quote it. */
    public String loggableMessage() {
      return cause == Failure.INVALID ? "the order is invalid" : message;
    }
  }
}
