package dev.baton.routing.placement;

import dev.baton.protocol.Fingerprint;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt needs of its nodes.
 *
 * @param tokens how many must be computed before the first new one
 * @param failed ids of the nodes that have failed this request
 * @param busy ids of the decode nodes that have turned it away
 * @param begunBy the model that has made the answer so far, if any of it exists
 */
public record Demand(
    int tokens, Set<String> failed, Set<String> busy, @Nullable Fingerprint begunBy) {

  public static Demand fresh(int tokens) {
    return new Demand(tokens, Set.of(), Set.of(), null);
  }

  /** Another model would continue the answer with other text, whatever its KV layout. */
  boolean isContinuedBy(Fingerprint model) {
    return begunBy == null
        || (begunBy.weights().equals(model.weights()) && begunBy.rope().equals(model.rope()));
  }
}
