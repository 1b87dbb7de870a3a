package dev.baton.bench.replay;

import dev.baton.protocol.Role;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Demand;
import dev.baton.routing.placement.Route;
import dev.baton.routing.placement.Rule;
import dev.baton.routing.placement.Shortlist;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;

/**
 * SGLang's cache-aware policy with its defaults: the longest prefix match if that is over 30% of
 * the prompt and loads are in balance, and otherwise the least loaded. It hears no cache events,
 * and takes a prefix to be where it last sent it.
 */
final class SglangRule implements Rule {
  private static final double MATCH_SHARE = 0.3;
  private static final int BALANCE_GAP = 64;
  private static final double BALANCE_RATIO = 1.5;

  private final Map<Role, Map<Long, Worker>> sent = new EnumMap<>(Role.class);
  private final Rule eachRole = Baselines.eachRole(this::choose);

  @Override
  public Route pick(Shortlist list) {
    return eachRole.pick(list);
  }

  private Worker choose(List<Worker> workers, Demand demand) {
    Map<Long, Worker> history =
        sent.computeIfAbsent(workers.getFirst().role(), _ -> new HashMap<>());
    PromptHashes prompt = demand.prompt();
    int matched = 0;
    while (matched < prompt.blocks() && history.containsKey(prompt.key(matched))) {
      matched++;
    }
    boolean matches = matched * prompt.blockSize() > MATCH_SHARE * demand.tokens();
    Worker holder = matches && isBalanced(workers) ? history.get(prompt.key(matched - 1)) : null;
    Worker chosen =
        holder != null && workers.contains(holder)
            ? holder
            : Baselines.least(workers, Baselines::requests);
    for (int block = 0; block < prompt.blocks(); block++) {
      history.put(prompt.key(block), chosen);
    }
    return chosen;
  }

  private static boolean isBalanced(List<Worker> workers) {
    IntSummaryStatistics loads = workers.stream().mapToInt(Baselines::requests).summaryStatistics();
    return loads.getMax() - loads.getMin() <= BALANCE_GAP
        || loads.getMax() <= BALANCE_RATIO * loads.getMin();
  }
}
