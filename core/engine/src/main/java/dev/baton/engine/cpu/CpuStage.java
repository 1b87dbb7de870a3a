package dev.baton.engine.cpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Stage;
import dev.baton.model.block.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some or all of a model's layers. A micro-batch is a round. */
final class CpuStage implements Stage {
  private final Stream stream;
  private final Round round = new Round();
  private final Matrix residual;
  private final Activations activations;
  private final Steps steps;
  private final int lastStore;
  private final int end;
  private final CpuOperators.@Nullable Head head;
  private final Matmul headMatmul;

  /** One row for each draw of a batch. */
  private final Matrix finals;

  /** One row for each position of a batch that scores a prompt. */
  private final Matrix scoredFinals;

  // How many rows of those two the batch has filled so far.
  private int draws;
  private int scored;

  /** How many of the batch's positions came before the round. */
  private int firstRow;

  private LayerTap tap = LayerTap.NONE;

  /** The pools hold these layers alone. They and the stream stay the caller's. */
  CpuStage(
      Model model,
      Layers layers,
      List<KvPool> pools,
      BackendSettings settings,
      Stream stream,
      Workspace space) {
    this.stream = stream;
    residual = space.scratch().zeroed(Round.MAX_ROWS, model.hiddenSize());
    activations = new Activations(space.scratch().bufferOf(residual), 0, residual.stride());
    steps = new Steps(space.workers());
    CpuOperators operators =
        new CpuOperators(
            round,
            residual,
            space,
            steps,
            new AttentionSteps(round, pools, settings.maxModelLength(), space, steps),
            layer -> rows -> tap.before(layer, residual, rows, firstRow));
    model.forward(layers.from(), layers.to(), operators);
    lastStore = operators.lastStore();
    end = steps.mark();
    head = operators.head();
    int maxDraws = Math.max(Round.MAX_ROWS, settings.maxSequences());
    finals = space.scratch().zeroed(maxDraws, model.hiddenSize());
    scoredFinals =
        space.scratch().zeroed(head == null ? 1 : settings.maxBatchTokens(), model.hiddenSize());
    headMatmul = space.matmul(maxDraws, model.hiddenSize());
  }

  @Override
  public Stream stream() {
    return stream;
  }

  @Override
  public Activations activations() {
    return activations;
  }

  Matrix residual() {
    return residual;
  }

  /** The work is done when it returns, as on any stream of the host. */
  @Override
  public void queue(List<Slice> batch, int from, int to) {
    firstRow = from;
    steps.run(round.fill(batch, from, to).size(), end);
    if (from == 0) {
      draws = 0;
      scored = 0;
    }
    for (int row = 0; head != null && row < round.size(); row++) {
      if (round.draws(row)) {
        head.norm().apply(residual.row(row), finals.row(draws++), 0);
      }
      if (round.scores(row)) {
        head.norm().apply(residual.row(row), scoredFinals.row(scored++), 0);
      }
    }
  }

  /** Takes one round only as far as is needed to write its keys and values. */
  void store(List<Slice> batch, int rows) {
    steps.run(round.fill(batch, 0, rows).size(), lastStore);
  }

  /** In the last stage, writes one row of {@code logits} for each of the batch's draws. */
  void logits(Matrix logits) {
    headMatmul.run(finals, draws, requireNonNull(head).weight(), logits);
  }

  /** The same for [from, to) of the batch's scored positions, which are a round's worth at most. */
  void scoredLogits(int from, int to, Matrix logits) {
    Matrix rows = new Matrix(scoredFinals.row(from), scoredFinals.columns(), scoredFinals.stride());
    headMatmul.run(rows, to - from, requireNonNull(head).weight(), logits);
  }

  void tap(LayerTap listener) {
    tap = listener;
  }
}
