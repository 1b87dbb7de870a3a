package dev.baton.engine.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A forward pass as a list that is made once, so that running it allocates nothing. Work on single
 * rows that lies between two other steps is shared out as one.
 */
final class Steps {
  private final Workers workers;
  private final List<IntConsumer> steps = new ArrayList<>();
  private final List<Workers.Task> pending = new ArrayList<>();

  Steps(Workers workers) {
    this.workers = workers;
  }

  /** The step is told the number of rows. */
  void add(IntConsumer step) {
    mark();
    steps.add(step);
  }

  /** The task may touch only its own row, and its worker's spare memory. */
  void addForEachRow(Workers.Task task) {
    pending.add(task);
  }

  /** A place to {@link #run} up to, after all that has been added. */
  int mark() {
    if (!pending.isEmpty()) {
      Workers.Task[] tasks = pending.toArray(Workers.Task[]::new);
      Workers.Task all =
          (row, worker) -> {
            for (Workers.Task task : tasks) {
              task.run(row, worker);
            }
          };
      steps.add(rows -> workers.run(rows, all));
      pending.clear();
    }
    return steps.size();
  }

  void run(int rows, int mark) {
    for (int i = 0; i < mark; i++) {
      steps.get(i).accept(rows);
    }
  }
}
