package dev.baton.engine.cpu;

import dev.baton.engine.backend.Slice;
import dev.baton.model.HeadWeights;
import dev.baton.model.Layer;
import dev.baton.model.Linear;
import dev.baton.model.ModelConfig;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The one layer of an EAGLE-3 head, for up to {@link Round#MAX_ROWS} entries at a time. An entry is
 * a slice of one position: its token, with the feature of the position before it.
 */
final class EagleLayer {
  private final HeadWeights weights;
  private final ModelConfig config;
  private final KvPool pool;
  private final Matmul matmul;
  private final Attention attention;
  private final Rotary rotary;
  private final Round round = new Round();
  private final long tokenNorm;
  private final long featureNorm;
  private final long mlpNorm;
  private final long finalNorm;
  private final long spare;

  // One row for each entry.
  private final Matrix residual;
  private final Matrix pairs;
  private final Matrix hidden;
  private final Matrix queries;
  private final Matrix keys;
  private final Matrix values;
  private final Matrix gate;
  private final Matrix up;

  EagleLayer(HeadWeights weights, KvPool pool, int maxLength, Workers workers, Scratch scratch) {
    this.weights = weights;
    this.pool = pool;
    config = weights.config().shape();
    int width = config.hiddenSize();
    int queryWidth = config.heads() * config.headDim();
    int widest = Math.max(Math.max(2 * width, queryWidth), config.intermediateSize());
    matmul = new Matmul(workers, scratch, Round.MAX_ROWS, widest);
    attention = new Attention(config, pool, maxLength, workers, scratch);
    attention.hideFirstPosition(); // no feature comes before the first token
    rotary = new Rotary(config);
    tokenNorm = scratch.floats(weights.layer().attentionNorm());
    featureNorm = scratch.floats(weights.featureNorm());
    mlpNorm = scratch.floats(weights.layer().mlpNorm());
    finalNorm = scratch.floats(weights.finalNorm());
    spare = scratch.zeroed(1, widest).address();
    IntFunction<Matrix> rows = columns -> scratch.zeroed(Round.MAX_ROWS, columns);
    residual = rows.apply(width);
    pairs = rows.apply(2 * width);
    hidden = rows.apply(width);
    queries = rows.apply(queryWidth);
    keys = rows.apply(config.kvHeads() * config.headDim());
    values = rows.apply(keys.columns());
    gate = rows.apply(config.intermediateSize());
    up = rows.apply(config.intermediateSize());
  }

  void setFeature(int row, long feature) {
    MemorySegment.copy(Raw.MEMORY, feature, Raw.MEMORY, residual.row(row), 4L * residual.columns());
  }

  /** Writes the entries' KV. With one layer that needs no attention. */
  void store(List<Slice> entries) {
    for (int row = 0; row < entries.size(); row++) {
      Slice entry = entries.get(row);
      Widen.row(weights.embedding(), entry.tokens()[entry.from()], hidden.row(row));
      norm(hidden.row(row), tokenNorm, pairs.row(row));
      norm(residual.row(row), featureNorm, pairs.at(row, config.hiddenSize()));
      rotary.place(row, entry.from() - 1);
    }
    matmul.run(pairs, entries.size(), weights.layer().key().weight(), keys);
    matmul.run(pairs, entries.size(), weights.layer().value().weight(), values);
    for (int row = 0; row < entries.size(); row++) {
      Slice entry = entries.get(row);
      for (int head = 0; head < config.kvHeads(); head++) {
        int column = head * config.headDim();
        rotary.rotate(row, keys.at(row, column));
        pool.store(
            entry.table(0), entry.from(), 0, head, keys.at(row, column), values.at(row, column));
      }
    }
  }

  /** Stores the entries and writes their logits. Each row's output becomes its next feature. */
  void predict(List<Slice> entries, Matrix logits) {
    int rows = entries.size();
    Layer layer = weights.layer();
    store(entries);
    attend(entries);
    for (int row = 0; row < rows; row++) {
      if (weights.config().normBeforeResidual()) {
        setFeature(row, pairs.at(row, config.hiddenSize()));
      }
    }
    addAndNormalize(queries, rows, layer.output(), mlpNorm);
    matmul.run(hidden, rows, layer.gate().weight(), gate);
    matmul.run(hidden, rows, layer.up().weight(), up);
    for (int row = 0; row < rows; row++) {
      RowMath.swiglu(gate.row(row), up.row(row), Lanes.padded(gate.columns()), spare);
    }
    addAndNormalize(gate, rows, layer.down(), finalNorm);
    matmul.run(hidden, rows, weights.output(), logits);
  }

  private void attend(List<Slice> entries) {
    matmul.run(pairs, entries.size(), weights.layer().query().weight(), queries);
    for (int row = 0; row < entries.size(); row++) {
      for (int head = 0; head < config.heads(); head++) {
        rotary.rotate(row, queries.at(row, head * config.headDim()));
      }
    }
    attention.run(round.fill(entries, 0, entries.size()), 0, queries);
  }

  /** Adds a product to the residual, and leaves that normalized in {@code hidden}. */
  private void addAndNormalize(Matrix input, int rows, Linear projection, long norm) {
    matmul.run(input, rows, projection.weight(), hidden);
    for (int row = 0; row < rows; row++) {
      RowMath.add(residual.row(row), hidden.row(row), hidden.columns());
      norm(residual.row(row), norm, hidden.row(row));
    }
  }

  private void norm(long source, long scales, long target) {
    RowMath.rmsNorm(source, scales, target, config.hiddenSize(), config.normEpsilon(), spare);
  }
}
