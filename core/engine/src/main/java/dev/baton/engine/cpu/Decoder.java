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

  // The steps are made once, so that a pass allocates nothing, and these say what they work on.
  private final Round round = new Round();
  private Layer layer;
  private int layerIndex;
  private final Workers.Task embed = this::embed;
  private final Workers.Task beforeProjections = this::beforeProjections;
  private final Workers.Task beforeAttention = this::beforeAttention;
  private final Workers.Task afterAttention = this::afterAttention;
  private final Workers.Task activate = this::activate;
  private final Workers.Task afterFeedForward = this::afterFeedForward;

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
    layer = network.layers().get(layers.from());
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
    round.fill(batch, from, to);
    workers.run(round.size(), embed);
    for (layerIndex = 0; layerIndex < layers.count(); layerIndex++) {
      layer = network.layers().get(layers.from() + layerIndex);
      tap.before(layers.from() + layerIndex, residual, round.size(), from);
      runLayer(round.size());
    }
    if (from == 0) {
      draws = 0;
    }
    for (int row = 0; layers.areLast() && row < round.size(); row++) {
      if (round.draws(row)) {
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

  private void runLayer(int rows) {
    workers.run(rows, beforeProjections);
    matmul
        .add(layer.query().weight(), queries)
        .add(layer.key().weight(), keys)
        .add(layer.value().weight(), values)
        .run(hidden, rows);
    workers.run(rows, beforeAttention);
    attention.run(round, layerIndex, queries);
    matmul.run(queries, rows, layer.output().weight(), hidden);
    workers.run(rows, afterAttention);
    matmul.add(layer.gate().weight(), gate).add(layer.up().weight(), up).run(hidden, rows);
    workers.run(rows, activate);
    matmul.run(gate, rows, layer.down().weight(), hidden);
    workers.run(rows, afterFeedForward);
  }

  private void embed(int row, int worker) {
    if (layers.areFirst()) {
      Widen.row(network.embedding(), round.token(row), residual.row(row));
    }
    rotary.place(row, round.position(row));
  }

  private void beforeProjections(int row, int worker) {
    norm(residual.row(row), layer.attentionNorm(), hidden.row(row), worker);
  }

  /** Leaves the queries in their matrix, and the keys and values in the pool. */
  private void beforeAttention(int row, int worker) {
    addBias(layer.query(), queries, row);
    addBias(layer.key(), keys, row);
    addBias(layer.value(), values, row);
    for (int head = 0; head < config.heads(); head++) {
      position(queries.at(row, head * config.headDim()), layer.queryNorm(), row, worker);
    }
    for (int head = 0; head < config.kvHeads(); head++) {
      long key = keys.at(row, head * config.headDim());
      long value = values.at(row, head * config.headDim());
      position(key, layer.keyNorm(), row, worker);
      pool.store(round.blocks(row), round.position(row), layerIndex, head, key, value);
    }
  }

  private void afterAttention(int row, int worker) {
    addToResidual(layer.output(), row);
    norm(residual.row(row), layer.mlpNorm(), hidden.row(row), worker);
  }

  private void activate(int row, int worker) {
    addBias(layer.gate(), gate, row);
    addBias(layer.up(), up, row);
    RowMath.swiglu(gate.row(row), up.row(row), Lanes.padded(gate.columns()), spare.row(worker));
  }

  private void afterFeedForward(int row, int worker) {
    addToResidual(layer.down(), row);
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
