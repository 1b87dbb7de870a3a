package dev.baton.routing.placement;

import dev.baton.routing.index.NodeCache;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Worker;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the worker of least cost, where cost falls with the cached prefix. It works out how long a
 * prefix each worker would need to beat the best so far and looks up that one block, so most
 * workers cost one look-up however long the prompt is. Equals take turns.
 */
final class Cheapest {
  /** It never rises with {@code cachedTokens}, and is infinite where the worker will not do. */
  interface Cost {
    double of(int cachedTokens);
  }

  record Pick(Worker worker, int cachedTokens, double cost) {}

  private final PromptHashes prompt;
  private final boolean exact;
  private @Nullable Pick best;

  private Cheapest(PromptHashes prompt, boolean exact) {
    this.prompt = prompt;
    this.exact = exact;
  }

  /** Empty if every cost is infinite. */
  static Optional<Pick> of(List<Worker> workers, PromptHashes prompt, Function<Worker, Cost> cost) {
    // The quick search can only overrate a worker, so it is right if it is right about its winner.
    Optional<Pick> quick = new Cheapest(prompt, false).among(workers, cost);
    return quick.isEmpty()
            || quick.get().worker().cachedTokens(prompt) == quick.get().cachedTokens()
        ? quick
        : new Cheapest(prompt, true).among(workers, cost);
  }

  private Optional<Pick> among(List<Worker> workers, Function<Worker, Cost> costs) {
    for (Worker worker : workers) {
      consider(worker, costs.apply(worker));
    }
    return Optional.ofNullable(best);
  }

  private void consider(Worker worker, Cost cost) {
    if (!wins(worker, cost, prompt.blocks())) {
      return;
    }
    int needed = fewestBlocksToWin(worker, cost);
    NodeCache cache = worker.cache();
    if (needed > 0 && !cache.has(prompt, needed - 1)) {
      return;
    }
    int blocks = exact ? cache.match(prompt) : cache.reach(prompt, needed);
    if (blocks >= needed) {
      int tokens = blocks * prompt.blockSize();
      best = new Pick(worker, tokens, cost.of(tokens));
    }
  }

  private int fewestBlocksToWin(Worker worker, Cost cost) {
    int low = 0;
    int high = prompt.blocks();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (wins(worker, cost, middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private boolean wins(Worker worker, Cost cost, int blocks) {
    double value = cost.of(blocks * prompt.blockSize());
    return best == null
        ? value < Double.POSITIVE_INFINITY
        : value < best.cost()
            || (value == best.cost() && worker.lastTurn() < best.worker().lastTurn());
  }
}
