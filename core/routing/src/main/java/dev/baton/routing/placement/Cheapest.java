package dev.baton.routing.placement;

import dev.baton.routing.index.NodeCache;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Worker;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the worker of least cost, where cost falls with the cached prefix. Equals take turns.
 *
 * <p>Most workers have about the same short prefix, such as a system prompt, and one look-up shows
 * that they have no more. For any other, it works out how long a prefix would beat the best so far
 * and looks up that one block. So the time hardly depends on the prompt's length.
 */
final class Cheapest {
  /** The workers whose median prefix is taken for the usual one. */
  private static final int SAMPLE = 5;

  /** It never rises with {@code cachedTokens}, and is infinite where the worker will not do. */
  interface Cost {
    double of(int cachedTokens);

    default Cost plus(double extra) {
      return cachedTokens -> of(cachedTokens) + extra;
    }
  }

  record Pick(Worker worker, int cachedTokens, double cost) {}

  private final List<Worker> workers;
  private final PromptHashes prompt;

  /** For each worker, a number of blocks that its prefix does not exceed. Look-ups lower it. */
  private final int[] ceilings;

  private @Nullable Pick best;

  Cheapest(List<Worker> workers, PromptHashes prompt) {
    this.workers = workers;
    this.prompt = prompt;
    int[] sample =
        workers.stream().limit(SAMPLE).mapToInt(w -> w.cache().reach(prompt, 0)).sorted().toArray();
    int usual = sample[sample.length / 2];
    ceilings = new int[workers.size()];
    for (int i = 0; i < ceilings.length; i++) {
      ceilings[i] = workers.get(i).cache().mayMatch(prompt, usual) ? prompt.blocks() : usual;
    }
  }

  /** Empty if every cost is infinite. */
  Optional<Pick> by(Function<Worker, Cost> costs) {
    // The quick search can only overrate a worker, so it is right if it is right about its winner.
    Optional<Pick> quick = search(costs, false);
    return quick.isEmpty()
            || quick.get().worker().cachedTokens(prompt) == quick.get().cachedTokens()
        ? quick
        : search(costs, true);
  }

  private Optional<Pick> search(Function<Worker, Cost> costs, boolean exact) {
    best = null;
    for (int i = 0; i < ceilings.length; i++) {
      Worker worker = workers.get(i);
      Cost cost = costs.apply(worker);
      if (wins(worker, cost, ceilings[i])) {
        ceilings[i] = consider(worker, cost, fewestBlocksToWin(worker, cost, ceilings[i]), exact);
      }
    }
    return Optional.ofNullable(best);
  }

  /** Returns the worker's new ceiling. */
  private int consider(Worker worker, Cost cost, int needed, boolean exact) {
    NodeCache cache = worker.cache();
    if (needed > 0 && !cache.mayMatch(prompt, needed - 1)) {
      return needed - 1;
    }
    int blocks = exact ? cache.match(prompt) : cache.reach(prompt, needed);
    if (blocks >= needed) {
      int tokens = blocks * prompt.blockSize();
      best = new Pick(worker, tokens, cost.of(tokens));
    }
    return blocks;
  }

  private int fewestBlocksToWin(Worker worker, Cost cost, int ceiling) {
    int low = 0;
    int high = ceiling;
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
