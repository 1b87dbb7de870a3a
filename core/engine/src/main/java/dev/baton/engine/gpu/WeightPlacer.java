package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.experts.ExpertShape;
import dev.baton.model.Rope;
import dev.baton.model.Tensor;
import dev.baton.model.block.Activation;
import dev.baton.model.block.Expert;
import dev.baton.model.block.Linear;
import dev.baton.model.block.Norm;
import dev.baton.model.block.Router;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives weights their places as the operators meet them. Matrices are 16-bit and vectors f32. */
final class WeightPlacer {
  private record Frequencies(Rope rope, int headDim) {}

  private final Precision precision;
  private final Uploads uploads;
  private final Map<Tensor, Span> tables;
  private final Map<Frequencies, Span> frequencies = new HashMap<>();

  /** {@code borrowed} has the tables that another stage holds on the same GPU. */
  WeightPlacer(Precision precision, Uploads uploads, Map<Tensor, Span> borrowed) {
    this.precision = precision;
    this.uploads = uploads;
    tables = new HashMap<>(borrowed);
  }

  /** A matrix with a row for each token. It has one place, however many operators use it. */
  Projection table(Tensor table) {
    Span matrix = tables.computeIfAbsent(table, _ -> uploads.place(precision, List.of(table)));
    return new Projection(precision, matrix, null, table.columns(), table.rows());
  }

  Map<Tensor, Span> tables() {
    return Map.copyOf(tables);
  }

  /** Projections of one input, stacked to be one product. All have a bias, or none has. */
  Projection stack(List<Linear> parts) {
    List<Tensor> matrices = parts.stream().map(Linear::weight).toList();
    Span bias =
        parts.getFirst().bias() == null
            ? null
            : uploads.place(
                Precision.F32,
                parts.stream().map(part -> Objects.requireNonNull(part.bias())).toList());
    return new Projection(
        precision,
        uploads.place(precision, matrices),
        bias,
        matrices.getFirst().columns(),
        matrices.stream().mapToInt(Tensor::rows).sum());
  }

  Mixture mixture(Router router, List<Expert> experts, Activation activation) {
    Tensor gate = experts.getFirst().gate();
    return new Mixture(
        new ExpertShape(
            precision,
            gate.columns(),
            gate.rows(),
            experts.size(),
            router.topK(),
            router.renormalize(),
            activation == Activation.GELU_TANH),
        uploads.place(precision, List.of(router.weight())),
        uploads.place(
            precision, experts.stream().flatMap(it -> Stream.of(it.gate(), it.up())).toList()),
        uploads.place(precision, experts.stream().map(Expert::down).toList()));
  }

  GpuNorm norm(@Nullable Norm norm) {
    return norm == null ? GpuNorm.NONE : new GpuNorm(vector(norm.factors()), norm.epsilon());
  }

  Span frequencies(Rope rope, int headDim) {
    return frequencies.computeIfAbsent(
        new Frequencies(rope, headDim), _ -> vector(rope.inverseFrequencies(headDim)));
  }

  private Span vector(float[] values) {
    return uploads.place(Precision.F32, List.of(Tensor.of(values)));
  }
}
