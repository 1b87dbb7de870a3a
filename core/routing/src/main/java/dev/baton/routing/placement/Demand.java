package dev.baton.routing.placement;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Origin;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Worker;
import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt needs of its nodes.
 *
 * @param tokens how many must have their KV before the first new one
 * @param failed ids of the nodes that have failed this request
 * @param begunBy the model that has made the answer so far, if any of it exists
 * @param pinnedTo the only decode worker that can serve it, and without a prefill worker, because
 *     it stores the conversation
 */
public record Demand(
    Origin origin,
    PromptHashes prompt,
    int tokens,
    Set<String> failed,
    @Nullable Fingerprint begunBy,
    @Nullable URI pinnedTo,
    Urgency urgency) {

  /** How much more it matters to finish the request than where its prompt runs. */
  public enum Urgency {
    /** It waits for a prefill node if it should have one. */
    NEW,
    /** It takes a prefill node if one is at hand. */
    RESUMED,
    /** Hand-offs keep failing it, so it takes none. */
    LOCAL
  }

  /** What the least of new requests needs. */
  public static final Demand LEAST =
      new Demand(new Origin("", 0), PromptHashes.NONE, 1, Set.of(), null, null, Urgency.NEW);

  /** The same, as if no node had failed it. */
  Demand forgiving() {
    return new Demand(origin, prompt, tokens, Set.of(), begunBy, pinnedTo, urgency);
  }

  boolean isPinnedAwayFrom(Worker worker) {
    return pinnedTo != null && !pinnedTo.equals(worker.node().url());
  }

  boolean hasFailedOn(Worker worker) {
    return !failed.isEmpty() && failed.contains(worker.id());
  }

  /** Another model would continue the answer with other text, whatever its KV layout. */
  boolean isContinuedBy(Worker worker) {
    Fingerprint model = worker.fingerprint();
    return begunBy == null
        || (begunBy.weights().equals(model.weights()) && begunBy.rope().equals(model.rope()));
  }
}
