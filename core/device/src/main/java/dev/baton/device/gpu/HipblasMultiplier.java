package dev.baton.device.gpu;

import static dev.baton.device.binding.Library.HANDLE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.Product;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Library.Function;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;

/**
 * Products through hipBLAS. hipBLASLt would be nearer to cuBLASLt, but in ROCm 6.2 it has no
 * product of bf16 into f32 for gfx90a, and the residual stream is made of those.
 */
final class HipblasMultiplier extends ColumnMajorMultiplier {
  static final int OP_N = 111;
  static final int OP_T = 112;
  static final int COMPUTE_32F = 2;
  static final int ANY_ALGORITHM = 160;
  static final int NO_ATOMICS = 0;

  private final Function create;
  private final Function destroy;
  private final Function setAtomics;
  private final Function setStream;

  /**
   * Handle, operations on A and B, m n k, alpha, A and B each with its type and stride, beta, C
   * likewise, the type of sums, algorithm.
   */
  private final Function gemm;

  private final long handle;

  HipblasMultiplier(GpuDevice device, Library library, int release) {
    super(device);
    IntFunction<String> explain = library.statusText("hipblasStatusToString");
    create = library.function("hipblasCreate", explain, ADDRESS);
    destroy = library.function("hipblasDestroy", explain, HANDLE);
    setAtomics = library.function("hipblasSetAtomicsMode", explain, HANDLE, JAVA_INT);
    setStream = library.function("hipblasSetStream", explain, HANDLE, HANDLE);
    // In ROCm 6 the plain name is of an older function, with other numbers for the types.
    gemm =
        library.function(
            release == 6 ? "hipblasGemmEx_v2" : "hipblasGemmEx",
            explain,
            HANDLE,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            ADDRESS,
            HANDLE,
            JAVA_INT,
            JAVA_INT,
            HANDLE,
            JAVA_INT,
            JAVA_INT,
            ADDRESS,
            HANDLE,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT);
    device.makeCurrent();
    handle = Library.longResult(create::call);
    setAtomics.call(handle, NO_ATOMICS); // which would sum in no fixed order
  }

  @Override
  void queue(
      long stream, Product product, long input, long weights, long output, MemorySegment beta) {
    int operands = type(product.operands());
    setStream.call(handle, stream);
    gemm.call(
        handle,
        OP_T,
        OP_N,
        product.outputs(),
        product.rows(),
        product.inputs(),
        alpha,
        weights,
        operands,
        product.inputs(),
        input,
        operands,
        product.inputs(),
        beta,
        output,
        type(product.result()),
        product.outputs(),
        COMPUTE_32F,
        ANY_ALGORITHM);
  }

  @Override
  public void close() {
    device.makeCurrent();
    destroy.call(handle);
  }
}
