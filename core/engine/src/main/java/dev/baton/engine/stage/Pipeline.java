package dev.baton.engine.stage;

import dev.baton.engine.backend.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a batch into micro-batches and queues them so that each stage works one behind the stage
 * before it. Every stage gets them in order, so a position sees the KV of those before it.
 */
public final class Pipeline implements AutoCloseable {
  private final List<Stage> stages;
  private final int microBatchRows;

  /** Ring {@code s} follows stage {@code s}. */
  private final List<Ring> rings = new ArrayList<>();

  /** The stages stay the caller's, to close after this. */
  public Pipeline(List<? extends Stage> stages, int microBatchRows) {
    this.stages = List.copyOf(stages);
    this.microBatchRows = microBatchRows;
    try {
      for (int s = 1; s < stages.size(); s++) {
        rings.add(new Ring(stages.get(s - 1), stages.get(s), microBatchRows));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** When the last stage's stream has finished, so has the work of all. */
  public void queue(List<Slice> batch) {
    int rows = 0;
    for (int i = 0; i < batch.size(); i++) {
      rows += batch.get(i).length();
    }
    int microBatches = Math.ceilDiv(rows, microBatchRows);
    for (int tick = 0; tick < microBatches + rings.size(); tick++) {
      for (int s = Math.max(0, tick - microBatches + 1); s <= Math.min(tick, rings.size()); s++) {
        queue(s, tick - s, batch, rows);
      }
    }
  }

  private void queue(int stage, int microBatch, List<Slice> batch, int rows) {
    int from = microBatch * microBatchRows;
    int count = Math.min(microBatchRows, rows - from);
    if (stage > 0) {
      rings.get(stage - 1).take(microBatch, count);
    }
    stages.get(stage).queue(batch, from, from + count);
    if (stage < rings.size()) {
      rings.get(stage).put(microBatch, count);
    }
  }

  @Override
  public void close() {
    rings.forEach(Ring::close);
    rings.clear();
  }
}
