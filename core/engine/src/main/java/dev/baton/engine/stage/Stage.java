package dev.baton.engine.stage;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import dev.baton.engine.backend.Slice;
import java.util.List;

/** Consecutive layers of a model on one device, with their weights and their part of the pool. */
public interface Stage {
  /**
   * Where the residual stream of a micro-batch lies, one row for each position.
   *
   * @param rowBytes equal in all stages
   */
  record Activations(Buffer buffer, long offset, long rowBytes) {}

  Stream stream();

  Activations activations();

  /**
   * Puts a micro-batch through the layers, as work on the stream. The first stage starts from the
   * tokens, and any other from its activations.
   *
   * @param from counts the positions of all slices of the batch, in order, as {@code to} does
   */
  void queue(List<Slice> batch, int from, int to);
}
