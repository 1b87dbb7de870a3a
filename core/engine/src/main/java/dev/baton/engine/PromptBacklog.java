package dev.baton.engine;

import dev.baton.protocol.cost.StepTimes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The prompts that a node has yet to compute: those that have begun, and those that wait. */
record PromptBacklog(List<Sequence> begun, Collection<Sequence> waiting, PromptOrder order) {
  /**
   * Whether more than {@code count} will miss their first-token limit.
   *
   * @param stretch how many times as long as on an idle node prompts take
   */
  boolean hasMoreLateThan(int count, double stretch, StepTimes times, Instant now) {
    if (begun.size() + waiting.size() <= count) {
      return false;
    }
    List<Sequence> prompts = new ArrayList<>(begun);
    prompts.addAll(waiting);
    prompts.removeIf(Sequence::awaitsKv);
    prompts.sort(order);
    int late = 0;
    double ahead = 0;
    for (Sequence prompt : prompts) {
      ahead += stretch * prompt.rank().idleMillis();
      double waited = prompt.submitted().until(now).toNanos() / 1e6;
      if (waited + ahead > prompt.origin().limits().ttftMillis(times, prompt.length())) {
        late++;
      }
    }
    return late > count;
  }
}
