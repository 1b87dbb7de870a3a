package dev.baton.routing.failover;

import dev.baton.protocol.GenerationEvent;

/** What a node's event means for the answer. */
public sealed interface Verdict {
  /** The next token of the answer. */
  record Accepted(GenerationEvent.Token token) implements Verdict {}

  /** The prompt is scored, and no token was asked for. */
  record Scored() implements Verdict {}

  /** Nothing for the client: a notice, a repeat, or word from an attempt that is over. */
  record Skipped() implements Verdict {}

  /** The attempt is over, and its KV is parked for the next. */
  record Moved() implements Verdict {}

  /** The attempt is over, and the answer is not. */
  record Broken(GenerationEvent.Failed failure) implements Verdict {}
}
