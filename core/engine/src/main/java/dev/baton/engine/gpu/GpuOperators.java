package dev.baton.engine.gpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.AttentionKernels.Operands;
import dev.baton.engine.gpu.AttentionKernels.Rotation;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.StageCache.Site;
import dev.baton.model.Rope;
import dev.baton.model.Tensor;
import dev.baton.model.block.Activation;
import dev.baton.model.block.Expert;
import dev.baton.model.block.Heads;
import dev.baton.model.block.Linear;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Norm;
import dev.baton.model.block.Operators;
import dev.baton.model.block.Router;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns a model's calls into a stage's plan. Each places its weights, reserves its result and
 * records the steps that compute it. Nothing has an address yet, so steps hold spans.
 */
final class GpuOperators implements Operators<GpuRows> {
  private final StagePlan plan;
  private final StageMemory memory;
  private final WeightPlacer weights;
  private final Steps steps;
  private int layer;

  /** The step that ended the latest block, if it can also apply the next one's norm. */
  private @Nullable NormalizedBranch ending;

  GpuOperators(StagePlan plan) {
    this.plan = plan;
    memory = plan.memory();
    weights = plan.weights();
    steps = plan.forward();
  }

  /** In place of {@link #embed}, for a stage that is given its residual stream. */
  void resetPadding() {
    steps.add((on, batch) -> {
      if (batch.padded()) {
        on.rows().embed(batch.tokens(), memory.picks(), null, 1);
      }
    });
  }

  @Override
  public void embed(Tensor table, float scale) {
    Span rows = weights.table(table).matrix();
    plan.readsTokensOf(table);
    steps.add((on, batch) -> on.rows().embed(batch.tokens(), memory.picks(), rows, scale));
  }

  @Override
  public void beginLayer(int layer) {
    this.layer = layer;
    steps.add((on, batch) ->
        on.tap().before(layer, on.stream(), memory.residual().address(), batch.rows()));
  }

  @Override
  public GpuRows norm(Norm norm) {
    GpuNorm placed = weights.norm(norm);
    NormalizedBranch before = ending;
    GpuRows output = beginBlock(memory.hidden());
    if (before == null) {
      steps.add((on, batch) -> on.rows().normalize(batch.rows(), placed, output.span()));
    } else {
      steps.replace(before, before.then(placed, output.span()));
    }
    return output;
  }

  @Override
  public GpuRows pairNorm(Tensor table, Norm tokenNorm, Norm residualNorm, boolean keepNormalized) {
    Span rows = weights.table(table).matrix();
    plan.readsTokensOf(table);
    GpuNorm ofToken = weights.norm(tokenNorm);
    GpuNorm ofRow = weights.norm(residualNorm);
    GpuRows output = beginBlock(2 * memory.hidden());
    steps.add((on, batch) ->
        on.rows().pair(batch.tokens(), rows, ofToken, ofRow, keepNormalized, output.span()));
    return output;
  }

  @Override
  public GpuRows linear(GpuRows input, List<Linear> parts) {
    Projection stack = weights.stack(parts);
    Span output = reserve(stack.outputs(), plan.precision());
    steps.addProduct(stack.into(input.span(), plan.precision(), output));
    return new GpuRows(output, stack.outputs(), stack.bias());
  }

  /** The queries stay where they are, beside the keys and values. */
  @Override
  public GpuRows ropeAndStore(
      GpuRows qkv, Heads heads, Rope rope, @Nullable Norm queryNorm, @Nullable Norm keyNorm) {
    Site site = plan.cache().site(layer, heads);
    Rotation rotation =
        new Rotation(
            weights.norm(queryNorm),
            weights.norm(keyNorm),
            weights.frequencies(rope, heads.cache().headDim()),
            rope.attentionFactor());
    steps.addStore((on, batch) -> {
      long blocks = batch.groups().get(site.attention()).blocks();
      on.attention()
          .get(site.attention())
          .rotateAndStore(on.stream(), batch.tokens(), blocks, qkv, rotation, site.kv().address());
    });
    return new GpuRows(qkv.span(), qkv.width(), null);
  }

  @Override
  public GpuRows attend(GpuRows queries, Heads heads) {
    Site site = plan.cache().site(layer, heads);
    AttentionPlanner bounds =
        plan.cache().attention().get(site.attention()).planner(plan.gpu().processors());
    Span partials = memory.transients().reserve(bounds.partialsBytes());
    GpuRows output = rows(heads.queryWidth());
    float scaleInBase2 = (float) (heads.scale() / Math.log(2));
    steps.add((on, batch) -> {
      Operands operands =
          new Operands(
              batch.tables(),
              queries.span().address(),
              site.kv().address(),
              scaleInBase2,
              output.span().address(),
              partials.address());
      on.attention()
          .get(site.attention())
          .queue(on.stream(), batch.groups().get(site.attention()).work(), operands);
    });
    return output;
  }

  @Override
  public GpuRows glu(GpuRows gateUp, Activation activation) {
    GpuRows output = rows(gateUp.width() / 2);
    Optional<Gemm> product =
        gateUp.bias() == null ? steps.takeProductInto(gateUp.span()) : Optional.empty();
    product.ifPresentOrElse(
        it -> steps.addProduct(it.gated(activation, output.span())),
        () ->
            steps.add(
                (on, batch) -> on.rows().glu(batch.rows(), gateUp, activation, output.span())));
    return output;
  }

  @Override
  public void addLinear(GpuRows input, Linear linear, Merge merge) {
    Projection matrix = weights.stack(List.of(linear));
    Span bias = matrix.bias();
    if (merge.norm() != null) {
      GpuNorm norm = weights.norm(merge.norm().times(merge.scale()));
      Span branch = reserve(matrix.outputs(), Precision.F32);
      steps.addProduct(matrix.into(input.span(), Precision.F32, branch));
      ending = new NormalizedBranch(branch, bias, norm, GpuNorm.NONE, null);
      steps.add(ending);
      return;
    }
    steps.addProduct(matrix.addedTo(input.span(), merge.scale(), memory.residual()));
    if (bias != null) {
      steps.add((on, batch) -> on.rows().addBias(batch.rows(), bias, merge.scale()));
    }
  }

  @Override
  public void addExperts(
      GpuRows input, Router router, List<Expert> experts, Activation activation, float scale) {
    Mixture mixture = weights.mixture(router, experts, activation);
    plan.routesTo(mixture.shape());
    Span scratch = memory.transients().reserve(mixture.shape().scratchBytes(memory.maxRows()));
    steps.add((on, batch) ->
        requireNonNull(on.experts().get(mixture.shape()))
            .queue(
                on.stream(),
                batch.rows(),
                input.span().address(),
                mixture.addresses(),
                scale,
                memory.residual().address(),
                scratch.address()));
  }

  @Override
  public void logits(Norm norm, Tensor head) {
    GpuNorm placed = weights.norm(norm);
    Projection matrix = weights.table(head);
    Span normalized = beginBlock(memory.hidden()).span();
    SampleMemory sampling = SampleMemory.reserve(memory, head.rows());
    Gemm gemm = matrix.into(normalized, Precision.F32, sampling.logits());
    Steps own = new Steps();
    own.add((on, batch) -> on.rows().normalize(batch.drawRows(), placed, normalized));
    own.add((on, batch) -> gemm.queue(on, batch.drawRows().length()));
    own.uses(gemm);
    plan.endsWith(new StagePlan.Head(own, sampling));
  }

  private GpuRows beginBlock(int width) {
    ending = null;
    memory.transients().rewind();
    return rows(width);
  }

  private GpuRows rows(int width) {
    return new GpuRows(reserve(width, plan.precision()), width, null);
  }

  private Span reserve(int width, Precision precision) {
    return memory.transients().reserve((long) memory.maxRows() * width * precision.bytes());
  }
}
