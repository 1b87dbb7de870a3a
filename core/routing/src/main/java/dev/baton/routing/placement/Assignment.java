package dev.baton.routing.placement;

import dev.baton.routing.cluster.Node;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The nodes of one attempt. It counts towards their load until it is closed. Thread-safe. */
public final class Assignment implements Placement, AutoCloseable {
  private final Loads.Claim decode;
  private final Loads.@Nullable Claim prefill;
  private final boolean fallback;

  Assignment(Loads.Claim decode, Loads.@Nullable Claim prefill, boolean fallback) {
    this.decode = decode;
    this.prefill = prefill;
    this.fallback = fallback;
  }

  public Node decode() {
    return decode.node();
  }

  /** Empty if the decode node computes the prompt. */
  public Optional<Node> prefill() {
    return Optional.ofNullable(prefill).map(Loads.Claim::node);
  }

  /** Whether the policy asked for a prefill node, and none of those configured could be used. */
  public boolean isFallback() {
    return fallback;
  }

  /** The prompt is computed, so the attempt no longer loads the prefill node. */
  public void prefillDone() {
    if (prefill != null) {
      prefill.release();
    }
  }

  @Override
  public void close() {
    prefillDone();
    decode.release();
  }
}
