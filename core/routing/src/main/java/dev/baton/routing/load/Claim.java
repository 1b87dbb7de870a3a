package dev.baton.routing.load;

import dev.baton.protocol.Origin;
import dev.baton.routing.index.PromptHashes;

/** One attempt's share of one node's load, from dispatch until it is released. */
public final class Claim {
  private final Worker worker;
  private final Origin origin;
  private final PromptHashes prompt;
  private final int tokens;
  private final int blocks;
  private int cachedTokens;
  private boolean entered;

  /**
   * @param blocks that it holds of a decode node's pool without a window
   */
  Claim(Worker worker, Origin origin, PromptHashes prompt, int tokens, int blocks) {
    this.worker = worker;
    this.origin = origin;
    this.prompt = prompt;
    this.tokens = tokens;
    this.blocks = blocks;
    this.cachedTokens = tokens;
  }

  public Worker worker() {
    return worker;
  }

  public PromptHashes prompt() {
    return prompt;
  }

  public int tokens() {
    return tokens;
  }

  /** What the node has to compute for it. 0 once the prompt is done. */
  public int uncachedTokens() {
    return tokens - cachedTokens;
  }

  /** The attempt has passed the node's gate, which is owed an outcome. */
  public void entered() {
    entered = true;
  }

  public void succeeded() {
    if (entered) {
      entered = false;
      worker.health().gate().succeeded();
    }
  }

  public void faulted(long nowNanos) {
    worker.health().restUntil(nowNanos);
    if (worker.health().reportFault(nowNanos)) {
      entered = false;
    }
  }

  public void release() {
    worker.load().remove(this);
    if (entered) {
      entered = false;
      worker.health().gate().left();
    }
  }

  Origin origin() {
    return origin;
  }

  int blocks() {
    return blocks;
  }

  void cached(int count) {
    cachedTokens = Math.clamp(count, 0, tokens);
  }
}
