package dev.baton.handoff.pull;

import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds a hand-off's first token back until the step that makes the second begins. Sent at once, it
 * would be followed by a gap of the last reads, the commit, the rest of one step and all of
 * another.
 */
final class FirstToken {
  /** A link or an engine that takes longer has stalled, and the client is to see that. */
  static final Duration MAX_WAIT = Duration.ofSeconds(1);

  private final Generation generation;
  private final Consumer<Token> router;
  private @Nullable Token held;
  private Instant deadline = Instant.MAX;

  FirstToken(Generation generation, Consumer<Token> router) {
    this.generation = generation;
    this.router = router;
  }

  /** After a move or a failure the answer has begun, and a wait would only lengthen its pause. */
  void offer(Token token, Instant now) {
    held = token;
    deadline = now.plus(MAX_WAIT);
    if (token.isLast() || token.position() > generation.promptLength()) {
      release();
    }
  }

  void checkDeadline(Instant now) {
    if (now.isAfter(deadline)) {
      release();
    }
  }

  /** Sends the token, if one is held. */
  void release() {
    Token token = held;
    held = null;
    if (token != null) {
      router.accept(token);
    }
  }
}
