package dev.baton.device.gpu;

import static dev.baton.device.binding.Library.HANDLE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import dev.baton.device.Multiplier;
import dev.baton.device.TensorMap;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Library.Function;
import dev.baton.device.binding.Toolkit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * NVIDIA's driver. A device works on its primary context: the one that UCX and cuBLASLt use too.
 */
final class Cuda extends Driver {
  static final int MULTIPROCESSOR_COUNT = 16;
  static final int CAPABILITY_MAJOR = 75;
  static final int CAPABILITY_MINOR = 76;
  static final int MAX_DYNAMIC_SHARED_BYTES = 8;
  static final int SHARED_MEMORY_CARVEOUT = 9;

  static final int TENSOR_MAP_BYTES = 128;
  static final int TENSOR_MAP_UINT16 = 1;
  static final int TENSOR_MAP_SWIZZLE_128B = 3;
  static final int TENSOR_MAP_L2_PROMOTION_128B = 2;

  /** With the letter, code may use instructions that later cards lack. */
  static final String HOPPER = "sm_90a";

  private static final int OLDEST_RELEASE = 12;

  /** Ampere brought bf16 matrix instructions and asynchronous copies. */
  private static final int OLDEST_CAPABILITY = 80;

  private final Function errorString =
      library.function("cuGetErrorString", Integer::toString, JAVA_INT, ADDRESS);
  private final Function retainContext = bind("cuDevicePrimaryCtxRetain", ADDRESS, JAVA_INT);
  private final Function releaseContext = bind("cuDevicePrimaryCtxRelease_v2", JAVA_INT);
  private final Function setContext = bind("cuCtxSetCurrent", HANDLE);
  private final Function enablePeer = bind("cuCtxEnablePeerAccess", HANDLE, JAVA_INT);
  private final Function allocateHost = bind("cuMemAllocHost_v2", ADDRESS, JAVA_LONG);
  private final Function copy = bind("cuMemcpyAsync", HANDLE, HANDLE, JAVA_LONG, HANDLE);

  private final Function setFunction = bind("cuFuncSetAttribute", HANDLE, JAVA_INT, JAVA_INT);

  /**
   * Result, type, rank, address, extents, strides, box, element strides, interleave, swizzle, L2
   * promotion, fill.
   */
  private final Function encodeTensorMap =
      bind(
          "cuTensorMapEncodeTiled",
          ADDRESS,
          JAVA_INT,
          JAVA_INT,
          HANDLE,
          ADDRESS,
          ADDRESS,
          ADDRESS,
          ADDRESS,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT);

  /** A {@link LaunchConfig}, function, parameters, extra. */
  final Function launchWithConfig = bind("cuLaunchKernelEx", ADDRESS, HANDLE, ADDRESS, ADDRESS);

  Cuda(Toolkit toolkit) {
    super(toolkit);
  }

  /** Graphs capture programmatic dependent launches from CUDA 12.3 on. */
  boolean overlapsInGraphs() {
    return Library.intResult(version::call) >= 12_030;
  }

  void preferSharedMemory(long function) {
    int percent = 100;
    setFunction.call(function, SHARED_MEMORY_CARVEOUT, percent);
  }

  MemorySegment encode(TensorMap map, Arena arena) {
    MemorySegment encoded = arena.allocate(TENSOR_MAP_BYTES, TENSOR_MAP_BYTES);
    int[] everyElement = Arrays.stream(map.box()).map(_ -> 1).toArray();
    encodeTensorMap.call(
        encoded,
        TENSOR_MAP_UINT16,
        map.extents().length,
        map.address(),
        arena.allocateFrom(JAVA_LONG, map.extents()),
        arena.allocateFrom(JAVA_LONG, map.strideBytes()),
        arena.allocateFrom(JAVA_INT, map.box()),
        arena.allocateFrom(JAVA_INT, everyElement),
        0,
        TENSOR_MAP_SWIZZLE_128B,
        TENSOR_MAP_L2_PROMOTION_128B,
        0);
    return encoded;
  }

  @Override
  int devices() {
    init.call(0);
    return Library.intResult(deviceCount::call);
  }

  @Override
  int release() {
    return Library.intResult(version::call) / 1000;
  }

  @Override
  long retain(int device) {
    if (release() < OLDEST_RELEASE) {
      throw new DeviceException(
          "NVIDIA's driver runs CUDA %d at most; install one for CUDA %d or later"
              .formatted(release(), OLDEST_RELEASE));
    }
    return Library.longResult(result -> retainContext.call(result, device));
  }

  @Override
  void select(long retained) {
    setContext.call(retained);
  }

  @Override
  void letGo(int device) {
    releaseContext.call(device);
  }

  @Override
  void enablePeerAccess(long retained) {
    checkPeerAccess(enablePeer, enablePeer.status(retained, 0));
  }

  @Override
  int processors(int device) {
    return attribute(device, MULTIPROCESSOR_COUNT);
  }

  @Override
  String architecture(int device) {
    int capability = 10 * attribute(device, CAPABILITY_MAJOR) + attribute(device, CAPABILITY_MINOR);
    if (capability < OLDEST_CAPABILITY) {
      throw new DeviceException(
          "this GPU is too old: compute capability 8.0 (Ampere) or later is needed; or run with --device cpu");
    }
    return capability == 90 ? HOPPER : "sm_" + capability;
  }

  @Override
  void allowSharedBytes(long function, int bytes) {
    setFunction.call(function, MAX_DYNAMIC_SHARED_BYTES, bytes);
  }

  @Override
  long allocateHost(long bytes) {
    return Library.longResult(result -> allocateHost.call(result, bytes));
  }

  @Override
  void copy(long source, long target, long bytes, long stream) {
    copy.call(target, source, bytes, stream);
  }

  @Override
  Multiplier newMultiplier(GpuDevice device) {
    return new CublasMultiplier(device, new CublasLt(toolkit.matrices(release())));
  }

  @Override
  String explain(int status) {
    return Library.text(
        MemorySegment.ofAddress(Library.longResult(text -> errorString.status(status, text))));
  }
}
