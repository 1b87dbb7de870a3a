package dev.baton.engine.cpu;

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
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a model's calls into steps over one round. A result is a list of matrices that stand side
 * by side, since a product writes past the end of each row.
 */
final class CpuOperators implements Operators<List<Matrix>> {
  /** The last operator, which runs apart from the steps. */
  record Head(RmsNorm norm, Tensor weight) {}

  private final Round round;
  private final Matrix residual;
  private final Workspace space;
  private final Steps steps;
  private final AttentionSteps attention;
  private final IntFunction<IntConsumer> beforeLayer;
  private int layer;
  private int lastStore;
  private @Nullable Head head;

  /** {@code beforeLayer} gives the first step of each layer. */
  CpuOperators(
      Round round,
      Matrix residual,
      Workspace space,
      Steps steps,
      AttentionSteps attention,
      IntFunction<IntConsumer> beforeLayer) {
    this.round = round;
    this.residual = residual;
    this.space = space;
    this.steps = steps;
    this.attention = attention;
    this.beforeLayer = beforeLayer;
  }

  /** The mark at which the last keys and values are in the pool. */
  int lastStore() {
    return lastStore;
  }

  @Nullable Head head() {
    return head;
  }

  @Override
  public void embed(Tensor table, float scale) {
    steps.addForEachRow((row, _) -> Widen.row(table, round.token(row), residual.row(row)));
    if (scale != 1) {
      steps.addForEachRow(
          (row, _) -> RowMath.times(residual.row(row), scale, residual.row(row), table.columns()));
    }
  }

  @Override
  public void beginLayer(int layer) {
    this.layer = layer;
    steps.add(beforeLayer.apply(layer));
  }

  @Override
  public List<Matrix> norm(Norm norm) {
    space.beginBlock();
    Matrix output = space.matrix(residual.columns());
    normalize(norm, residual, output);
    return List.of(output);
  }

  @Override
  public List<Matrix> pairNorm(
      Tensor table, Norm tokenNorm, Norm residualNorm, boolean keepNormalized) {
    space.beginBlock();
    int width = residual.columns();
    Matrix pairs = space.matrix(2 * width);
    Matrix features = new Matrix(pairs.at(0, width), width, pairs.stride());
    steps.addForEachRow((row, _) -> Widen.row(table, round.token(row), pairs.row(row)));
    normalize(tokenNorm, pairs, pairs);
    normalize(residualNorm, residual, features);
    if (keepNormalized) {
      steps.addForEachRow((row, _) -> Raw.copy(features.row(row), residual.row(row), width));
    }
    return List.of(pairs);
  }

  @Override
  public List<Matrix> linear(List<Matrix> input, List<Linear> parts) {
    Matrix source = input.getFirst();
    Matmul matmul = space.matmul(Round.MAX_ROWS, source.columns());
    List<Tensor> weights = parts.stream().map(Linear::weight).toList();
    List<Matrix> outputs = weights.stream().map(weight -> space.matrix(weight.rows())).toList();
    boolean bf16 = Matmul.areBf16(weights);
    steps.add(rows -> {
      matmul.group(rows);
      for (int i = 0; i < weights.size(); i++) {
        matmul.add(weights.get(i), outputs.get(i));
      }
      matmul.run(source, null, bf16);
    });
    for (int i = 0; i < parts.size(); i++) {
      addBias(parts.get(i).bias(), outputs.get(i));
    }
    return outputs;
  }

  @Override
  public List<Matrix> ropeAndStore(
      List<Matrix> qkv, Heads heads, Rope rope, @Nullable Norm queryNorm, @Nullable Norm keyNorm) {
    attention.rotate(qkv.get(0), heads, rope, queryNorm);
    attention.rotate(qkv.get(1), heads, rope, keyNorm);
    attention.store(qkv.get(1), qkv.get(2), heads.cache(), layer);
    lastStore = steps.mark();
    return qkv.subList(0, 1);
  }

  @Override
  public List<Matrix> attend(List<Matrix> queries, Heads heads) {
    attention.attend(queries.getFirst(), heads, layer);
    return queries;
  }

  @Override
  public List<Matrix> glu(List<Matrix> gateUp, Activation activation) {
    Matrix gate = gateUp.getFirst();
    steps.addForEachRow(Glu.inPlace(activation, gate, gateUp.getLast(), space));
    return List.of(gate);
  }

  @Override
  public void addLinear(List<Matrix> input, Linear linear, Merge merge) {
    Matrix output = linear(input, List.of(linear)).getFirst();
    if (merge.norm() != null) {
      normalize(merge.norm(), output, output);
    }
    steps.addForEachRow((row, _) ->
        RowMath.add(residual.row(row), output.row(row), merge.scale(), output.columns()));
  }

  @Override
  public void addExperts(
      List<Matrix> input, Router router, List<Expert> experts, Activation activation, float scale) {
    Matrix logits = linear(input, List.of(new Linear(router.weight()))).getFirst();
    Routing routing = new Routing(router, space);
    steps.addForEachRow((row, worker) -> routing.choose(logits.row(row), row, worker));
    GroupedMlp mlp = new GroupedMlp(routing, experts, activation, input.getFirst(), space);
    steps.add(mlp::run);
    steps.addForEachRow((row, _) -> mlp.addTo(residual.row(row), row, scale));
  }

  @Override
  public void logits(Norm norm, Tensor weight) {
    head = new Head(RmsNorm.of(norm, space), weight);
  }

  private void normalize(Norm norm, Matrix source, Matrix target) {
    RmsNorm placed = RmsNorm.of(norm, space);
    steps.addForEachRow((row, worker) -> placed.apply(source.row(row), target.row(row), worker));
  }

  private void addBias(@Nullable Tensor bias, Matrix output) {
    if (bias != null) {
      long floats = space.scratch().floats(bias.toFloats());
      steps.addForEachRow((row, _) -> RowMath.add(output.row(row), floats, 1, output.columns()));
    }
  }
}
