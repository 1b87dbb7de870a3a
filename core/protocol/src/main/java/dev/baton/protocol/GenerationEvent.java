package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A decode node's answer to one attempt: {@link Started}, then tokens up to one that carries a
 * finish reason. {@link Failed} may end it at any point. A stream that ends otherwise was cut.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = GenerationEvent.Started.class, name = "started"),
  @JsonSubTypes.Type(value = GenerationEvent.Token.class, name = "token"),
  @JsonSubTypes.Type(value = GenerationEvent.Failed.class, name = "failed")
})
public sealed interface GenerationEvent {
  @JsonIgnore
  default boolean isLast() {
    return this instanceof Failed || (this instanceof Token token && token.finish() != null);
  }

  /** The node that computes the prompt has begun, and found {@code cachedTokens} of it cached. */
  record Started(int cachedTokens) implements GenerationEvent {}

  /** A new token, whose {@code position} counts from the start of the prompt. */
  record Token(int position, int id, @Nullable Logprobs logprobs, @Nullable FinishReason finish)
      implements GenerationEvent {}

  record Failed(Failure cause, String message) implements GenerationEvent {}
}
