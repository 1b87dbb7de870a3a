package dev.baton.device.gpu;

import static dev.baton.device.binding.Library.HANDLE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceKind;
import dev.baton.device.Multiplier;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Library.Function;
import dev.baton.device.binding.Toolkit;
import java.lang.foreign.MemoryLayout;

/**
 * What Baton uses of cuda.h and hip_runtime_api.h. A function that differs only in name is bound
 * here by both names, and the constants are equal in both; the rest is in {@link Cuda} and {@link
 * Hip}.
 */
abstract sealed class Driver permits Cuda, Hip {
  static final int OUT_OF_MEMORY = 2;
  static final int NOT_READY = 600;
  static final int PEER_ACCESS_ALREADY_ENABLED = 704;
  static final int STREAM_NON_BLOCKING = 1;
  static final int IPC_LAZY_PEER_ACCESS = 1;
  static final int EVENT_NO_TIMING = 2;
  static final int CAPTURE_THREAD_LOCAL = 1;

  /** It is passed by value. */
  static final MemoryLayout IPC_HANDLE =
      MemoryLayout.structLayout(MemoryLayout.sequenceLayout(64, JAVA_BYTE));

  // These two are set first, for the bindings below.
  final Toolkit toolkit;
  final Library library;

  final Function init = bind("cuInit", "hipInit", JAVA_INT);
  final Function version = bind("cuDriverGetVersion", "hipRuntimeGetVersion", ADDRESS);
  final Function deviceCount = bind("cuDeviceGetCount", "hipGetDeviceCount", ADDRESS);
  final Function device = bind("cuDeviceGet", "hipDeviceGet", ADDRESS, JAVA_INT);
  final Function deviceName =
      bind("cuDeviceGetName", "hipDeviceGetName", ADDRESS, JAVA_INT, JAVA_INT);
  final Function busId =
      bind("cuDeviceGetPCIBusId", "hipDeviceGetPCIBusId", ADDRESS, JAVA_INT, JAVA_INT);
  final Function attribute =
      bind("cuDeviceGetAttribute", "hipDeviceGetAttribute", ADDRESS, JAVA_INT, JAVA_INT);
  final Function canAccessPeer =
      bind("cuDeviceCanAccessPeer", "hipDeviceCanAccessPeer", ADDRESS, JAVA_INT, JAVA_INT);

  final Function totalMemory = bind("cuDeviceTotalMem_v2", "hipDeviceTotalMem", ADDRESS, JAVA_INT);
  final Function memoryInfo = bind("cuMemGetInfo_v2", "hipMemGetInfo", ADDRESS, ADDRESS);
  final Function allocate = bind("cuMemAlloc_v2", "hipMalloc", ADDRESS, JAVA_LONG);
  final Function free = bind("cuMemFree_v2", "hipFree", HANDLE);
  final Function freeHost = bind("cuMemFreeHost", "hipHostFree", HANDLE);
  final Function registerHost =
      bind("cuMemHostRegister_v2", "hipHostRegister", HANDLE, JAVA_LONG, JAVA_INT);
  final Function unregisterHost = bind("cuMemHostUnregister", "hipHostUnregister", HANDLE);
  final Function exportIpc = bind("cuIpcGetMemHandle", "hipIpcGetMemHandle", ADDRESS, HANDLE);
  final Function openIpc =
      bind("cuIpcOpenMemHandle_v2", "hipIpcOpenMemHandle", ADDRESS, IPC_HANDLE, JAVA_INT);
  final Function closeIpc = bind("cuIpcCloseMemHandle", "hipIpcCloseMemHandle", HANDLE);

  final Function createStream =
      bind("cuStreamCreate", "hipStreamCreateWithFlags", ADDRESS, JAVA_INT);
  final Function queryStream = bind("cuStreamQuery", "hipStreamQuery", HANDLE);
  final Function destroyStream = bind("cuStreamDestroy_v2", "hipStreamDestroy", HANDLE);

  final Function createEvent = bind("cuEventCreate", "hipEventCreateWithFlags", ADDRESS, JAVA_INT);
  final Function recordEvent = bind("cuEventRecord", "hipEventRecord", HANDLE, HANDLE);
  final Function queryEvent = bind("cuEventQuery", "hipEventQuery", HANDLE);
  final Function awaitEvent =
      bind("cuStreamWaitEvent", "hipStreamWaitEvent", HANDLE, HANDLE, JAVA_INT);
  final Function destroyEvent = bind("cuEventDestroy_v2", "hipEventDestroy", HANDLE);

  final Function beginCapture =
      bind("cuStreamBeginCapture_v2", "hipStreamBeginCapture", HANDLE, JAVA_INT);
  final Function endCapture = bind("cuStreamEndCapture", "hipStreamEndCapture", HANDLE, ADDRESS);
  final Function destroyCapture = bind("cuGraphDestroy", "hipGraphDestroy", HANDLE);
  final Function createGraph =
      bind(
          "cuGraphInstantiateWithFlags",
          "hipGraphInstantiateWithFlags",
          ADDRESS,
          HANDLE,
          JAVA_LONG);
  final Function launchGraph = bind("cuGraphLaunch", "hipGraphLaunch", HANDLE, HANDLE);
  final Function destroyGraph = bind("cuGraphExecDestroy", "hipGraphExecDestroy", HANDLE);

  final Function loadModule = bind("cuModuleLoadData", "hipModuleLoadData", ADDRESS, ADDRESS);
  final Function moduleFunction =
      bind("cuModuleGetFunction", "hipModuleGetFunction", ADDRESS, HANDLE, ADDRESS);
  final Function unloadModule = bind("cuModuleUnload", "hipModuleUnload", HANDLE);

  /** Function, grid x y z, group x y z, shared bytes, stream, parameters, extra. */
  final Function launch =
      bind(
          "cuLaunchKernel",
          "hipModuleLaunchKernel",
          HANDLE,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          HANDLE,
          ADDRESS,
          ADDRESS);

  Driver(Toolkit toolkit) {
    this.toolkit = toolkit;
    this.library = toolkit.driver();
    super();
  }

  /** Binds everything, and calls nothing. */
  static Driver of(Toolkit toolkit) {
    return toolkit.kind() == DeviceKind.CUDA ? new Cuda(toolkit) : new Hip(toolkit);
  }

  /** Starts the driver, and counts its devices. */
  abstract int devices();

  /** The major release of CUDA or ROCm. */
  abstract int release();

  /** Returns what {@link #select} takes, which is good until {@link #letGo}. */
  abstract long retain(int device);

  /** Makes a device current on the calling thread. */
  abstract void select(long retained);

  abstract void letGo(int device);

  /** From the current device to one that was retained. */
  abstract void enablePeerAccess(long retained);

  abstract int processors(int device);

  /** As the compiler names it. */
  abstract String architecture(int device);

  /** Lets launches of a function ask for so much shared memory, where that needs leave. */
  void allowSharedBytes(long function, int bytes) {}

  abstract long allocateHost(long bytes);

  /** Addresses are unified, so the driver tells host from device by itself. */
  abstract void copy(long source, long target, long bytes, long stream);

  abstract Multiplier newMultiplier(GpuDevice device);

  abstract String explain(int status);

  final int attribute(int device, int which) {
    return Library.intResult(result -> attribute.call(result, which, device));
  }

  static void checkPeerAccess(Function enable, int status) {
    if (status != PEER_ACCESS_ALREADY_ENABLED) {
      enable.check(status);
    }
  }

  final Function bind(String name, MemoryLayout... parameters) {
    return library.function(name, this::explain, parameters);
  }

  private Function bind(String cuda, String hip, MemoryLayout... parameters) {
    return bind(toolkit.either(cuda, hip), parameters);
  }
}
