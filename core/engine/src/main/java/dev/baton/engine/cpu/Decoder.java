package dev.baton.engine.cpu;

import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Stage;
import dev.baton.model.Layer;
import dev.baton.model.Linear;
import dev.baton.model.ModelConfig;
import dev.baton.model.Tensor;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One stage of the transformer, or all of it from tokens to logits. A micro-batch is a round. */
final class Decoder implements Stage {
  private final Network network;
  private final Layers layers;
  private final Stream stream;
  private final Activations activations;
  private final ModelConfig config;
  private final KvPool pool;
  private final Workers workers;
  private final Matmul matmul;
  private final Attention attention;
  private final Rotary rotary;

  /** The addresses of the norms' weights and the biases, as floats. */
  private final IdentityHashMap<Tensor, Long> vectors = new IdentityHashMap<>();

  // One row for each row of a round.
  private final Matrix residual;
  private final Matrix hidden;
  private final Matrix queries;
  private final Matrix keys;
  private final Matrix values;
  private final Matrix gate;
  private final Matrix up;

  /** One row for each draw of a batch. */
  private final Matrix finals;

  /** One row for each worker. */
  private final Matrix spare;

  /** How many rows of {@link #finals} the batch has filled so far. */
  private int draws;

  private LayerTap tap = LayerTap.NONE;

  /** The pool holds these layers alone. It and the stream stay the caller's. */
  Decoder(
      Network network,
      Layers layers,
      KvPool pool,
      BackendSettings settings,
      Stream stream,
      Workers workers,
      Scratch scratch) {
    this.network = network;
    this.layers = layers;
    this.stream = stream;
    this.pool = pool;
    this.workers = workers;
    config = network.config();
    int maxDraws = settings.maxSequences();
    int queryWidth = config.heads() * config.headDim();
    int widest = Math.max(queryWidth, Math.max(config.hiddenSize(), config.intermediateSize()));
    matmul = new Matmul(workers, scratch, Math.max(Round.MAX_ROWS, maxDraws), widest);
    attention = new Attention(config, pool, settings.maxModelLength(), workers, scratch);
    rotary = new Rotary(config);
    residual = scratch.zeroed(Round.MAX_ROWS, config.hiddenSize());
    hidden = scratch.zeroed(Round.MAX_ROWS, config.hiddenSize());
    queries = scratch.zeroed(Round.MAX_ROWS, queryWidth);
    keys = scratch.zeroed(Round.MAX_ROWS, config.kvHeads() * config.headDim());
    values = scratch.zeroed(Round.MAX_ROWS, config.kvHeads() * config.headDim());
    gate = scratch.zeroed(Round.MAX_ROWS, config.intermediateSize());
    up = scratch.zeroed(Round.MAX_ROWS, config.intermediateSize());
    finals = scratch.zeroed(maxDraws, config.hiddenSize());
    spare = scratch.zeroed(workers.count(), widest);
    network.vectors(layers).forEach(vector -> vectors.put(vector, scratch.floats(vector)));
    activations = new Activations(scratch.bufferOf(residual), 0, residual.stride());
  }

  @Override
  public Stream stream() {
    return stream;
  }

  @Override
  public Activations activations() {
    return activations;
  }

  /** The work is done when it returns, as on any stream of the host. */
  @Override
  public void queue(List<Slice> batch, int from, int to) {
    Round round = Round.of(batch, from, to);
    runLayers(round, from);
    if (from == 0) {
      draws = 0;
    }
    for (int row = 0; layers.areLast() && row < round.size(); row++) {
      if (round.row(row).draws()) {
        norm(residual.row(row), network.finalNorm(), finals.row(draws++), 0);
      }
    }
  }

  /** In the last stage, writes one row of {@code logits} for each of the batch's draws. */
  void head(Matrix logits) {
    matmul.run(finals, draws, network.head(), logits);
  }

  void tap(LayerTap listener) {
    tap = listener;
  }

  private void runLayers(Round round, int firstRow) {
    int rows = round.size();
    List<Attention.Tile> tiles = attention.tiles(round);
    workers.run(
        rows,
        (row, _) -> {
          if (layers.areFirst()) {
            Widen.row(network.embedding(), round.row(row).token(), residual.row(row));
          }
          rotary.place(row, round.row(row).position());
        });
    for (int index = 0; index < layers.count(); index++) {
      Layer layer = network.layers().get(layers.from() + index);
      tap.before(layers.from() + index, residual, rows, firstRow);
      project(round, layer, index);
      attention.run(round, tiles, index, queries);
      matmul.run(queries, rows, layer.output().weight(), hidden);
      feedForward(rows, layer);
    }
  }

  /** Leaves the queries in their matrix, and the keys and values in the pool. */
  private void project(Round round, Layer layer, int index) {
    workers.run(
        round.size(),
        (row, worker) -> norm(residual.row(row), layer.attentionNorm(), hidden.row(row), worker));
    matmul.run(
        hidden,
        round.size(),
        new Tensor[] {layer.query().weight(), layer.key().weight(), layer.value().weight()},
        new Matrix[] {queries, keys, values});
    workers.run(
        round.size(),
        (row, worker) -> {
          addBias(layer.query(), queries, row);
          addBias(layer.key(), keys, row);
          addBias(layer.value(), values, row);
          for (int head = 0; head < config.heads(); head++) {
            position(queries.at(row, head * config.headDim()), layer.queryNorm(), row, worker);
          }
          Round.Row at = round.row(row);
          for (int head = 0; head < config.kvHeads(); head++) {
            long key = keys.at(row, head * config.headDim());
            position(key, layer.keyNorm(), row, worker);
            pool.store(
                at.slice().blocks(),
                at.position(),
                index,
                head,
                key,
                values.at(row, head * config.headDim()));
          }
        });
  }

  /** Starts from attention's output in {@code hidden}. */
  private void feedForward(int rows, Layer layer) {
    workers.run(
        rows,
        (row, worker) -> {
          addToResidual(layer.output(), row);
          norm(residual.row(row), layer.mlpNorm(), hidden.row(row), worker);
        });
    matmul.run(
        hidden,
        rows,
        new Tensor[] {layer.gate().weight(), layer.up().weight()},
        new Matrix[] {gate, up});
    workers.run(
        rows,
        (row, worker) -> {
          addBias(layer.gate(), gate, row);
          addBias(layer.up(), up, row);
          RowMath.swiglu(
              gate.row(row), up.row(row), Lanes.padded(gate.columns()), spare.row(worker));
        });
    matmul.run(gate, rows, layer.down().weight(), hidden);
    workers.run(rows, (row, _) -> addToResidual(layer.down(), row));
  }

  private void position(long head, @Nullable Tensor norm, int row, int worker) {
    if (norm != null) {
      norm(head, norm, head, worker);
    }
    rotary.rotate(row, head);
  }

  private void norm(long source, Tensor weights, long target, int worker) {
    RowMath.rmsNorm(
        source,
        floats(weights),
        target,
        weights.columns(),
        config.normEpsilon(),
        spare.row(worker));
  }

  private void addToResidual(Linear source, int row) {
    addBias(source, hidden, row);
    RowMath.add(residual.row(row), hidden.row(row), hidden.columns());
  }

  private void addBias(Linear linear, Matrix output, int row) {
    Tensor bias = linear.bias();
    if (bias != null) {
      RowMath.add(output.row(row), floats(bias), output.columns());
    }
  }

  private long floats(Tensor vector) {
    return Objects.requireNonNull(vectors.get(vector));
  }
}
