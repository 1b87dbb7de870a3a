package dev.baton.device.cuda;

import static dev.baton.device.cuda.Library.HANDLE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import dev.baton.device.cuda.Library.Function;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The functions and constants of cuda.h that Baton uses. */
final class Driver {
  static final int OUT_OF_MEMORY = 2;
  static final int NOT_READY = 600;
  static final int MULTIPROCESSOR_COUNT = 16;
  static final int CAPABILITY_MAJOR = 75;
  static final int CAPABILITY_MINOR = 76;
  static final int STREAM_NON_BLOCKING = 1;
  static final int IPC_LAZY_PEER_ACCESS = 1;
  static final int EVENT_NO_TIMING = 2;

  /** CUipcMemHandle, which is passed by value. */
  static final MemoryLayout IPC_HANDLE =
      MemoryLayout.structLayout(MemoryLayout.sequenceLayout(64, JAVA_BYTE));

  private final Library library =
      Library.find(List.of("libcuda.so.1"))
          .orElseThrow(() ->
              new DeviceException(
                  "this host has no CUDA device: libcuda.so.1 cannot be loaded. Install"
                      + " NVIDIA's driver (a container needs --gpus), or run with --device cpu"));

  private final Function errorString =
      library.function("cuGetErrorString", Integer::toString, JAVA_INT, ADDRESS);
  private final Function init = bind("cuInit", JAVA_INT);
  private final Function version = bind("cuDriverGetVersion", ADDRESS);
  private final Function deviceCount = bind("cuDeviceGetCount", ADDRESS);

  final Function device = bind("cuDeviceGet", ADDRESS, JAVA_INT);
  final Function deviceName = bind("cuDeviceGetName", ADDRESS, JAVA_INT, JAVA_INT);
  final Function busId = bind("cuDeviceGetPCIBusId", ADDRESS, JAVA_INT, JAVA_INT);
  final Function attribute = bind("cuDeviceGetAttribute", ADDRESS, JAVA_INT, JAVA_INT);
  final Function retainContext = bind("cuDevicePrimaryCtxRetain", ADDRESS, JAVA_INT);
  final Function releaseContext = bind("cuDevicePrimaryCtxRelease_v2", JAVA_INT);
  final Function setContext = bind("cuCtxSetCurrent", HANDLE);

  final Function totalMemory = bind("cuDeviceTotalMem_v2", ADDRESS, JAVA_INT);
  final Function memoryInfo = bind("cuMemGetInfo_v2", ADDRESS, ADDRESS);
  final Function allocate = bind("cuMemAlloc_v2", ADDRESS, JAVA_LONG);
  final Function free = bind("cuMemFree_v2", HANDLE);
  final Function allocateHost = bind("cuMemAllocHost_v2", ADDRESS, JAVA_LONG);
  final Function freeHost = bind("cuMemFreeHost", HANDLE);
  final Function registerHost = bind("cuMemHostRegister_v2", HANDLE, JAVA_LONG, JAVA_INT);
  final Function unregisterHost = bind("cuMemHostUnregister", HANDLE);
  final Function exportIpc = bind("cuIpcGetMemHandle", ADDRESS, HANDLE);
  final Function openIpc = bind("cuIpcOpenMemHandle_v2", ADDRESS, IPC_HANDLE, JAVA_INT);
  final Function closeIpc = bind("cuIpcCloseMemHandle", HANDLE);
  final Function copy = bind("cuMemcpyAsync", HANDLE, HANDLE, JAVA_LONG, HANDLE);

  final Function createStream = bind("cuStreamCreate", ADDRESS, JAVA_INT);
  final Function queryStream = bind("cuStreamQuery", HANDLE);
  final Function destroyStream = bind("cuStreamDestroy_v2", HANDLE);

  final Function createEvent = bind("cuEventCreate", ADDRESS, JAVA_INT);
  final Function recordEvent = bind("cuEventRecord", HANDLE, HANDLE);
  final Function queryEvent = bind("cuEventQuery", HANDLE);
  final Function awaitEvent = bind("cuStreamWaitEvent", HANDLE, HANDLE, JAVA_INT);
  final Function destroyEvent = bind("cuEventDestroy_v2", HANDLE);
  final Function loadModule = bind("cuModuleLoadData", ADDRESS, ADDRESS);
  final Function moduleFunction = bind("cuModuleGetFunction", ADDRESS, HANDLE, ADDRESS);
  final Function unloadModule = bind("cuModuleUnload", HANDLE);

  /** Function, grid x y z, group x y z, shared bytes, stream, parameters, extra. */
  final Function launch =
      bind(
          "cuLaunchKernel",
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

  Driver() {
    init.call(0);
  }

  int devices() {
    return Library.intResult(deviceCount::call);
  }

  /** The newest major release of CUDA that this driver runs. */
  int release() {
    return Library.intResult(version::call) / 1000;
  }

  private Function bind(String name, MemoryLayout... parameters) {
    return library.function(name, this::explain, parameters);
  }

  private String explain(int status) {
    return Library.text(
        MemorySegment.ofAddress(Library.longResult(text -> errorString.status(status, text))));
  }
}
