package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Queues each of Baton's kernels with the grid and arguments that its source expects. */
final class Kernels {
  private static final int WARP = 32;
  private static final int THREADS = 256;
  static final int ATTENTION_THREADS = Shape.TILE_ROWS / 16 * WARP;

  private final Stream stream;
  private final Shape shape;
  private final GpuWeights weights;
  private final Scratch scratch;
  private final Kernel embed;
  private final Kernel addBias;
  private final Kernel normalize;
  private final Kernel rotateAndStore;
  private final Kernel attend;
  private final Kernel mergeParts;
  private final Kernel swiglu;

  Kernels(Program program, Stream stream, Shape shape, GpuWeights weights, Scratch scratch) {
    this.stream = stream;
    this.shape = shape;
    this.weights = weights;
    this.scratch = scratch;
    embed = program.kernel("embed");
    addBias = program.kernel("add_bias");
    normalize = program.kernel("normalize");
    rotateAndStore = program.kernel("rotate_and_store");
    attend = program.kernel("attend");
    mergeParts = program.kernel("merge_parts");
    swiglu = program.kernel("swiglu");
  }

  void embed(Batch batch) {
    Grid grid = new Grid(batch.tokens().length(), 1, THREADS);
    embed.launch(
        stream,
        grid,
        batch.tokens().address(),
        Objects.requireNonNull(weights.embedding()).address(),
        scratch.residual().address());
  }

  void addToResidual(int rows, Span bias) {
    addBias.launch(
        stream, new Grid(rows, 1, THREADS), scratch.residual().address(), bias.address());
  }

  void normalize(int rows, Span norm) {
    normalize(rows, 0, norm);
  }

  /** Normalizes only the rows that have a draw, and packs them together. */
  void normalizeDrawn(Batch batch, Span norm) {
    normalize(batch.drawRows().length(), batch.drawRows().address(), norm);
  }

  /** {@code kv} is the address of the layer within the pool's first block. */
  void rotateAndStore(Batch batch, GpuWeights.FusedLayer layer, long kv) {
    rotateAndStore.launch(
        stream,
        new Grid(batch.tokens().length(), Math.ceilDiv(shape.qkvHeads() * WARP, THREADS), THREADS),
        batch.tokens().address(),
        scratch.qkv().address(),
        Span.addressOf(layer.qkv().bias()),
        Span.addressOf(layer.queryNorm()),
        Span.addressOf(layer.keyNorm()),
        weights.normEpsilon(),
        weights.ropeFrequencies().address(),
        weights.ropeAmplitude(),
        kv);
  }

  void attend(Batch batch, long kv) {
    float scaleInBase2 = (float) (1 / (Math.sqrt(shape.headDim()) * Math.log(2)));
    attend.launch(
        stream,
        new Grid(batch.tiles().length() * shape.kvHeads(), 1, ATTENTION_THREADS),
        batch.tiles().address(),
        batch.tables().address(),
        scratch.qkv().address(),
        kv,
        scaleInBase2,
        scratch.attended().address(),
        scratch.partials().address());
    if (batch.splits().length() > 0) {
      mergeParts.launch(
          stream,
          new Grid(batch.splits().length() * shape.kvHeads(), batch.splitRows(), shape.headDim()),
          batch.splits().address(),
          batch.tiles().address(),
          scratch.partials().address(),
          scratch.attended().address());
    }
  }

  void swiglu(int rows, @Nullable Span bias) {
    swiglu.launch(
        stream,
        new Grid(rows, Math.ceilDiv(shape.intermediate() / shape.swigluRun(), THREADS), THREADS),
        scratch.gateUp().address(),
        Span.addressOf(bias),
        scratch.activated().address());
  }

  private void normalize(int rows, long rowList, Span norm) {
    normalize.launch(
        stream,
        new Grid(rows, 1, Shape.NORM_THREADS),
        scratch.residual().address(),
        rowList,
        norm.address(),
        weights.normEpsilon(),
        scratch.normalized().address());
  }
}
