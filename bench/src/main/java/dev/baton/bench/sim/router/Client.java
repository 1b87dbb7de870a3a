package dev.baton.bench.sim.router;

import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;

/** Hears what becomes of one request. */
public interface Client {
  void attempted(Attempt attempt);

  void token(GenerationEvent.Token token, int cachedTokens);

  /** The latest attempt has failed. A real client would not hear of it. */
  default void broken(GenerationEvent.Failed failure) {}

  void finished();

  void refused(Refusal refusal);
}
