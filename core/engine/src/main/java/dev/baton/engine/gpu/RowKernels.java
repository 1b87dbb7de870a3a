package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.Structs.Array;
import dev.baton.model.block.Activation;
import org.jspecify.annotations.Nullable;

/** Queues the kernels of residual.cu and glu.cu, on one stream and one residual stream. */
final class RowKernels {
  static final int NORM_THREADS = 512;
  static final int MANY_NORM_THREADS = 128;

  /** Elements that a thread of an activation takes: 16 bytes. */
  static final int GLU_RUN = 8;

  private static final int THREADS = 256;

  private final Stream stream;
  private final long residual;
  private final Kernel embed;
  private final Kernel addBias;
  private final Kernel normalize;
  private final Kernel normalizeMany;
  private final Kernel addNormalized;
  private final Kernel pair;
  private final Kernel silu;
  private final Kernel geluTanh;

  RowKernels(Program program, Stream stream, Span residual) {
    this.stream = stream;
    this.residual = residual.address();
    embed = program.kernel("embed");
    addBias = new RowKernel(program.kernel("add_bias"));
    normalize = program.kernel("normalize").overlappingBesideSharedMemory();
    normalizeMany = program.kernel("normalize_many");
    addNormalized = new RowKernel(program.kernel("add_normalized"));
    pair = program.kernel("pair_up");
    silu = new RowKernel(program.kernel("silu_and_mul"));
    geluTanh = new RowKernel(program.kernel("gelu_tanh_and_mul"));
  }

  /** With no table, it only resets the padded rows. */
  void embed(Array tokens, Span picks, @Nullable Span table, float scale) {
    embed.launch(
        stream,
        new Grid(tokens.length(), 1, NORM_THREADS),
        tokens.address(),
        picks.address(),
        Span.addressOf(table),
        scale,
        residual);
  }

  void addBias(int rows, Span bias, float scale) {
    addBias.launch(stream, new Grid(rows, 1, THREADS), residual, bias.address(), scale);
  }

  void normalize(int rows, GpuNorm norm, Span output) {
    normalize(new Array(0, rows), norm, output);
  }

  /** Normalizes only the listed rows, and packs them together. */
  void normalize(Array rows, GpuNorm norm, Span output) {
    boolean many = rows.length() >= RowKernel.MANY_ROWS;
    Kernel kernel = many ? normalizeMany : normalize;
    kernel.launch(
        stream,
        new Grid(rows.length(), 1, many ? MANY_NORM_THREADS : NORM_THREADS),
        residual,
        rows.address(),
        norm.address(),
        norm.epsilon(),
        output.address());
  }

  void addNormalized(int rows, NormalizedBranch it) {
    addNormalized.launch(
        stream,
        new Grid(rows, 1, NORM_THREADS),
        it.branch().address(),
        Span.addressOf(it.bias()),
        it.norm().address(),
        it.norm().epsilon(),
        residual,
        it.next().address(),
        it.next().epsilon(),
        Span.addressOf(it.output()));
  }

  void pair(Array tokens, Span table, GpuNorm ofToken, GpuNorm ofRow, boolean keep, Span output) {
    pair.launch(
        stream,
        new Grid(tokens.length(), 1, THREADS),
        tokens.address(),
        table.address(),
        residual,
        ofToken.address(),
        ofToken.epsilon(),
        ofRow.address(),
        ofRow.epsilon(),
        keep ? 1 : 0,
        output.address());
  }

  void glu(int rows, GpuRows gateUp, Activation activation, Span output) {
    int width = gateUp.width() / 2;
    int threads = width % GLU_RUN == 0 ? width / GLU_RUN : width;
    Kernel kernel =
        switch (activation) {
          case SILU -> silu;
          case GELU_TANH -> geluTanh;
        };
    kernel.launch(
        stream,
        new Grid(rows, Math.ceilDiv(threads, THREADS), THREADS),
        gateUp.span().address(),
        Span.addressOf(gateUp.bias()),
        width,
        output.address());
  }
}
