package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import org.jspecify.annotations.Nullable;

/** Queues each of Baton's kernels with the grid and arguments that its source expects. */
final class Kernels {

  private static final int THREADS = 256;

  private final Stream stream;
  private final Shape shape;
  private final GpuWeights weights;
  private final Scratch scratch;
  private final Kernel embed;
  private final Kernel addBias;
  private final Kernel normalize;
  private final Kernel rotateAndStore;
  private final Attention attention;
  private final Kernel swiglu;

  Kernels(KernelChoice choice, Stream stream, Shape shape, GpuWeights weights, Scratch scratch) {
    Program program = choice.program();
    this.stream = stream;
    this.shape = shape;
    this.weights = weights;
    this.scratch = scratch;
    embed = program.kernel("embed");
    addBias = program.kernel("add_bias");
    normalize = program.kernel("normalize");
    rotateAndStore = program.kernel("rotate_and_store");
    attention = choice.attention();
    swiglu = program.kernel("swiglu");
  }

  /** In a stage that has no embeddings, it only resets the padded rows. */
  void embed(Batch batch) {
    embed.launch(
        stream,
        new Grid(batch.rows(), 1, Shape.NORM_THREADS),
        batch.tokens().address(),
        scratch.picks().address(),
        Span.addressOf(weights.embedding()),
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
    int warps = Math.ceilDiv(shape.qkvHeads(), Shape.ROPE_HEADS);
    rotateAndStore.launch(
        stream,
        new Grid(batch.rows(), Math.ceilDiv(warps * Shape.WARP, THREADS), THREADS),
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
    attention.queue(
        stream,
        batch.attention(),
        new Attention.Operands(
            batch.tables(),
            scratch.qkv().address(),
            kv,
            scaleInBase2,
            scratch.attended().address(),
            scratch.partials().address()));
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
