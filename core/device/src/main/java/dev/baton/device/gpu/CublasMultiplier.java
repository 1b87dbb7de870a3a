package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.binding.Library;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Supplier;

/** Products through cuBLASLt. */
final class CublasMultiplier extends ColumnMajorMultiplier {
  /** What NVIDIA recommends for Hopper, and more than earlier GPUs use. */
  private static final long WORKSPACE_BYTES = 32 << 20;

  /** Each batch size has its own layouts; those unused for longest go. */
  private static final int MAX_LAYOUTS = 2048;

  /** A sum that is shortened by multiples of this keeps its rows' alignment. */
  private static final int ALIGNED_TERMS = 64;

  private final CublasLt lt;
  private final Buffer workspace;
  private final long handle;
  private final long operation;
  private final long preference;
  private final SequencedMap<Product, Layouts> layouts = new LinkedHashMap<>(16, 0.75f, true);
  private final AlgorithmTable<Algorithm> algorithms = new AlgorithmTable<>(this::preferred);

  private record Layouts(long weights, long input, long output) {}

  /** A cublasLtMatmulAlgo_t. A buffer is equal to another by its content. */
  private record Algorithm(ByteBuffer bytes) {}

  CublasMultiplier(GpuDevice device, CublasLt lt) {
    super(device);
    this.lt = lt;
    workspace = device.allocate(WORKSPACE_BYTES);
    device.makeCurrent();
    handle = Library.longResult(lt.create::call);
    operation =
        Library.longResult(
            result -> lt.createOperation.call(result, CublasLt.COMPUTE_32F, type(Precision.F32)));
    preference = Library.longResult(lt.createPreference::call);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment transpose = arena.allocateFrom(JAVA_INT, CublasLt.OP_T);
      lt.setOperation.call(operation, CublasLt.DESC_TRANSA, transpose, transpose.byteSize());
      prefer(CublasLt.PREF_MAX_WORKSPACE_BYTES, arena.allocateFrom(JAVA_LONG, WORKSPACE_BYTES));
      // With no scheme allowed, the library falls back on kernels that are several times slower.
      prefer(
          CublasLt.PREF_REDUCTION_SCHEME_MASK,
          arena.allocateFrom(JAVA_INT, CublasLt.REDUCTION_SCHEME_COMPUTE_TYPE));
    }
  }

  @Override
  public boolean specialize(Product product, Supplier<?> outcome) {
    device.makeCurrent();
    return algorithms.specialize(product, outcome);
  }

  @Override
  public void close() {
    device.makeCurrent();
    layouts.values().forEach(this::destroy);
    layouts.clear();
    lt.destroyPreference.call(preference);
    lt.destroyOperation.call(operation);
    lt.destroy.call(handle);
    workspace.close();
  }

  @Override
  void queue(
      long stream, Product product, long input, long weights, long output, MemorySegment beta) {
    MemorySegment algorithm = MemorySegment.ofBuffer(algorithms.of(product).bytes());
    Layouts of = layoutsOf(product);
    lt.matmul.call(
        handle,
        operation,
        alpha,
        weights,
        of.weights(),
        input,
        of.input(),
        beta,
        output,
        of.output(),
        output,
        of.output(),
        algorithm,
        workspace.address(),
        workspace.bytes(),
        stream);
  }

  /**
   * For few rows the library splits a long sum among multiprocessors (split-K), which changes its
   * bits. Then this takes the library's choice for a sum half as long, which tiles the same output.
   */
  private Algorithm preferred(Product product) {
    Layouts of = layoutsOf(product);
    MemorySegment best = Arena.ofAuto().allocate(CublasLt.HEURISTIC_RESULT_BYTES, Long.BYTES);
    int found =
        Library.intResult(count ->
            lt.heuristic.call(
                handle,
                operation,
                of.weights(),
                of.input(),
                of.output(),
                of.output(),
                preference,
                1,
                best,
                count));
    if (found == 0) {
      throw new DeviceException("cuBLASLt has no algorithm for " + product);
    }
    int shorter = product.inputs() - product.inputs() / (2 * ALIGNED_TERMS) * ALIGNED_TERMS;
    return !splitsSums(best) || shorter == product.inputs()
        ? new Algorithm(best.asSlice(0, CublasLt.ALGORITHM_BYTES).asByteBuffer())
        : preferred(
            new Product(
                product.rows(), shorter, product.outputs(), product.operands(), product.result()));
  }

  private boolean splitsSums(MemorySegment algorithm) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parts = arena.allocate(JAVA_INT);
      lt.getAlgorithm.call(
          algorithm,
          CublasLt.ALGORITHM_SPLIT_K,
          parts,
          parts.byteSize(),
          arena.allocate(JAVA_LONG));
      return Integer.compareUnsigned(parts.get(JAVA_INT, 0), 1) > 0;
    }
  }

  private Layouts layoutsOf(Product product) {
    if (layouts.size() > MAX_LAYOUTS) {
      destroy(layouts.pollFirstEntry().getValue());
    }
    return layouts.computeIfAbsent(
        product,
        _ ->
            new Layouts(
                layout(product.operands(), product.inputs(), product.outputs()),
                layout(product.operands(), product.inputs(), product.rows()),
                layout(product.result(), product.outputs(), product.rows())));
  }

  private long layout(Precision precision, long rows, long columns) {
    return Library.longResult(
        result -> lt.createLayout.call(result, type(precision), rows, columns, rows));
  }

  private void prefer(int attribute, MemorySegment value) {
    lt.setPreference.call(preference, attribute, value, value.byteSize());
  }

  private void destroy(Layouts of) {
    lt.destroyLayout.call(of.weights());
    lt.destroyLayout.call(of.input());
    lt.destroyLayout.call(of.output());
  }
}
