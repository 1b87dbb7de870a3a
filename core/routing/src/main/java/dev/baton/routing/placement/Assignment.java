package dev.baton.routing.placement;

import dev.baton.routing.cluster.Node;
import dev.baton.routing.index.PromptHashes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The nodes of one attempt. Two attempts never have equal assignments. Immutable. */
public final class Assignment {
  private final Node decode;
  private final @Nullable Node prefill;
  private final PromptHashes prompt;
  private final boolean fallback;
  private final boolean move;

  Assignment(Route route, PromptHashes prompt, boolean fallback, boolean move) {
    this.decode = route.decode().node();
    this.prefill = route.prefill() == null ? null : route.prefill().node();
    this.prompt = prompt;
    this.fallback = fallback;
    this.move = move;
  }

  public Node decode() {
    return decode;
  }

  /** The lender, which in a move is the draining node. Empty if no KV is handed over. */
  public Optional<Node> prefill() {
    return Optional.ofNullable(prefill);
  }

  /** Whether the policy asked for a prefill node, and none of those listed could be used. */
  public boolean isFallback() {
    return fallback;
  }

  /** Whether it goes on from the KV that a draining node has parked. */
  public boolean isMove() {
    return move;
  }

  PromptHashes prompt() {
    return prompt;
  }
}
