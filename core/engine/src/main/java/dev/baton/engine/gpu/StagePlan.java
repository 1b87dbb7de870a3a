package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.experts.ExpertShape;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Tensor;
import dev.baton.model.block.Model;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a stage needs and does, as {@link GpuOperators} learns it from the model. Its memory is laid
 * out but not yet taken.
 */
final class StagePlan {
  /** From the residual stream to f32 logits, for the rows that draw. */
  record Head(Steps steps, SampleMemory memory) {}

  private final Gpu gpu;
  private final Precision precision;
  private final StageMemory memory;
  private final Uploads uploads;
  private final WeightPlacer weights;
  private final StageCache cache;
  private final Steps forward = new Steps();
  private final Set<ExpertShape> experts = new LinkedHashSet<>();
  private final Span batch;
  private final @Nullable Span outputs;
  private int tokenIds = Integer.MAX_VALUE;
  private @Nullable Head head;

  /** {@code borrowed} has the tables that another stage holds on the same GPU. */
  StagePlan(
      Model model,
      Placement placement,
      Precision precision,
      BackendSettings settings,
      Map<Tensor, Span> borrowed) {
    Layers layers = placement.layers();
    this.precision = precision;
    gpu = (Gpu) placement.device();
    memory = new StageMemory(model.hiddenSize(), settings);
    uploads = new Uploads(memory.kept());
    weights = new WeightPlacer(precision, uploads, borrowed);
    cache = new StageCache(model.cacheGroups(), layers, precision, settings.blockSize());

    GpuOperators operators = new GpuOperators(this);
    if (!layers.areFirst() || model.embedding() == null) {
      operators.resetPadding();
    }
    model.forward(layers.from(), layers.to(), operators);

    batch =
        memory
            .scratch()
            .reserve(BatchWriter.maxBytes(cache.attention(), gpu.processors(), settings));
    outputs =
        layers.areLast() && !layers.areFirst()
            ? memory.scratch().reserve(memory.maxRows() * memory.residualRowBytes())
            : null;
  }

  void readsTokensOf(Tensor table) {
    tokenIds = Math.min(tokenIds, table.rows());
  }

  void routesTo(ExpertShape shape) {
    experts.add(shape);
  }

  void endsWith(Head head) {
    this.head = head;
  }

  Gpu gpu() {
    return gpu;
  }

  /** Of matrices, activations and the KV cache. */
  Precision precision() {
    return precision;
  }

  StageMemory memory() {
    return memory;
  }

  Uploads uploads() {
    return uploads;
  }

  WeightPlacer weights() {
    return weights;
  }

  StageCache cache() {
    return cache;
  }

  List<ExpertShape> experts() {
    return List.copyOf(experts);
  }

  /** From the tokens, or else the residual stream, to the residual stream. */
  Steps forward() {
    return forward;
  }

  /** Null in any stage but the last. */
  @Nullable Head head() {
    return head;
  }

  /** Where a batch's input goes. */
  Span batch() {
    return batch;
  }

  /**
   * Where the last of several stages collects the residual streams of a batch's micro-batches, so
   * that the head runs once. Null in any other.
   */
  @Nullable Span outputs() {
    return outputs;
  }

  /** A token's id must be less. */
  int tokenIds() {
    return tokenIds;
  }
}
