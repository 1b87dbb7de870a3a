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
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Products through cuBLASLt. */
final class CublasMultiplier extends ColumnMajorMultiplier {
  /** What NVIDIA recommends for Hopper, and more than earlier GPUs use. */
  private static final long WORKSPACE_BYTES = 32 << 20;

  /** Each batch size has its own plans; the one unused for longest goes. */
  private static final int MAX_PLANS = 2048;

  private final CublasLt lt;
  private final Buffer workspace;
  private final long handle;
  private final long operation;
  private final long preference;
  private final SequencedMap<Product, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);

  /** The three matrices' layouts, and the algorithm that the library chose for them. */
  private record Plan(long weights, long input, long output, MemorySegment algorithm) {}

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
      // The other schemes round partial sums to the output's format.
      prefer(
          CublasLt.PREF_REDUCTION_SCHEME_MASK,
          arena.allocateFrom(JAVA_INT, CublasLt.REDUCTION_SCHEME_COMPUTE_TYPE));
    }
  }

  @Override
  public void close() {
    device.makeCurrent();
    plans.values().forEach(this::destroy);
    plans.clear();
    lt.destroyPreference.call(preference);
    lt.destroyOperation.call(operation);
    lt.destroy.call(handle);
    workspace.close();
  }

  @Override
  void queue(
      long stream, Product product, long input, long weights, long output, MemorySegment beta) {
    Plan plan = plans.computeIfAbsent(product, this::plan);
    if (plans.size() > MAX_PLANS) {
      destroy(plans.pollFirstEntry().getValue());
    }
    lt.matmul.call(
        handle,
        operation,
        alpha,
        weights,
        plan.weights(),
        input,
        plan.input(),
        beta,
        output,
        plan.output(),
        output,
        plan.output(),
        plan.algorithm(),
        workspace.address(),
        workspace.bytes(),
        stream);
  }

  private Plan plan(Product product) {
    long weights = layout(product.operands(), product.inputs(), product.outputs());
    long input = layout(product.operands(), product.inputs(), product.rows());
    long output = layout(product.result(), product.outputs(), product.rows());
    MemorySegment best = Arena.ofAuto().allocate(CublasLt.HEURISTIC_RESULT_BYTES, Long.BYTES);
    Plan plan = new Plan(weights, input, output, best);
    int found =
        Library.intResult(count ->
            lt.heuristic.call(
                handle, operation, weights, input, output, output, preference, 1, best, count));
    if (found == 0) {
      destroy(plan);
      throw new DeviceException("cuBLASLt has no algorithm for " + product);
    }
    return plan;
  }

  private long layout(Precision precision, long rows, long columns) {
    return Library.longResult(
        result -> lt.createLayout.call(result, type(precision), rows, columns, rows));
  }

  private void prefer(int attribute, MemorySegment value) {
    lt.setPreference.call(preference, attribute, value, value.byteSize());
  }

  private void destroy(Plan plan) {
    lt.destroyLayout.call(plan.weights());
    lt.destroyLayout.call(plan.input());
    lt.destroyLayout.call(plan.output());
  }
}
