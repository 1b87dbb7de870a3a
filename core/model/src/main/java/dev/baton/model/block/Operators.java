package dev.baton.model.block;

import dev.baton.model.Rope;
import dev.baton.model.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a device computes with. A model calls these once, as it is loaded. The device turns each
 * call into steps that it replays for every batch, and learns from the calls which weights, scratch
 * and kernels it needs.
 *
 * <p>The residual stream is the device's own, in f32. {@link #norm} and {@link #pairNorm} begin a
 * block: no rows from before them are used again, so their memory can be.
 *
 * @param <R> the device's name for a result that has one row for each position of a batch
 */
public interface Operators<R> {
  /** Sets the residual stream to each token's row of the table, times {@code scale}. */
  void embed(Tensor table, float scale);

  /** The calls that follow are of this layer, counted through the whole model. */
  void beginLayer(int layer);

  /** The residual stream, normalized. */
  R norm(Norm norm);

  /**
   * Each token's row of the table, and after it the residual stream, each under its own norm.
   *
   * @param keepNormalized whether the residual stream is replaced by its normalized self
   */
  R pairNorm(Tensor table, Norm tokenNorm, Norm residualNorm, boolean keepNormalized);

  /** The parts' outputs side by side. Either all of them have a bias or none has. */
  R linear(R input, List<Linear> parts);

  /**
   * Takes a {@link #linear} of queries, keys and values. Normalizes and rotates each query and key
   * head, writes the keys and values to the layer's cache, and returns the queries.
   */
  R ropeAndStore(R qkv, Heads heads, Rope rope, @Nullable Norm queryNorm, @Nullable Norm keyNorm);

  /** Causal attention over the layer's cache. */
  R attend(R queries, Heads heads);

  /** Takes a {@link #linear} of a gate and an up projection, and gives activation(gate) * up. */
  R glu(R gateUp, Activation activation);

  /** Adds a product to the residual stream. */
  void addLinear(R input, Linear linear, Merge merge);

  /**
   * Routes each row, runs it through the experts chosen for it, and adds {@code scale} times their
   * weighted sum to the residual stream.
   */
  void addExperts(R input, Router router, List<Expert> experts, Activation activation, float scale);

  /** Logits from the residual stream. It runs apart from the rest, for the rows that draw. */
  void logits(Norm norm, Tensor head);
}
