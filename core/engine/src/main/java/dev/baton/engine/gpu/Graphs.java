package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Graph;
import dev.baton.device.Stream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Queues a stage's layers, for a padded batch as one replay. A graph reads the batch from the
 * scratch and leaves only the residual stream there, which later work on the stream takes over
 * before the next replay.
 */
final class Graphs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Graphs.class);

  private final Gpu gpu;
  private final Stream stream;
  private final Consumer<Batch> layers;
  private final Map<Integer, Graph> byRows = new HashMap<>();
  private boolean captures = true;

  Graphs(Gpu gpu, Stream stream, Consumer<Batch> layers) {
    this.gpu = gpu;
    this.stream = stream;
    this.layers = layers;
  }

  /**
   * A bucket's first batch runs call by call. That has the libraries load what they need, which a
   * capture may not allow, and keeps the GPU busy during the capture.
   */
  void queue(Batch batch) {
    Graph graph = batch.padded() ? byRows.get(batch.rows()) : null;
    if (graph != null) {
      graph.replay();
      return;
    }
    layers.accept(batch);
    if (batch.padded() && captures) {
      capture(batch);
    }
  }

  int count() {
    return byRows.size();
  }

  @Override
  public void close() {
    byRows.values().forEach(Graph::close);
    byRows.clear();
  }

  private void capture(Batch batch) {
    try {
      byRows.put(batch.rows(), gpu.capture(stream, () -> layers.accept(batch)));
    } catch (DeviceException e) {
      captures = false;
      LOG.warn(
          "Decode steps will be slower, since {} cannot capture a graph: {}",
          gpu.name(),
          e.getMessage());
    }
  }
}
