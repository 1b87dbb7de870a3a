package dev.baton.device.gpu;

import static dev.baton.device.binding.Library.HANDLE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import dev.baton.device.Multiplier;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Library.Function;
import dev.baton.device.binding.Toolkit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;

/** AMD's runtime. It has no contexts: a thread selects a device by its number. */
final class Hip extends Driver {
  static final int MULTIPROCESSOR_COUNT = 63;
  static final int COPY_BY_ADDRESS = 4;

  /**
   * The size of ROCm 6's hipDeviceProp_t, which later releases keep, and its gcnArchName's place.
   */
  static final int PROPERTIES_BYTES = 1472;

  static final int ARCHITECTURE_OFFSET = 1160;

  private final IntFunction<String> errorString = library.statusText("hipGetErrorString");
  private final Function setDevice = bind("hipSetDevice", JAVA_INT);
  private final Function enablePeer = bind("hipDeviceEnablePeerAccess", JAVA_INT, JAVA_INT);
  private final Function properties = bind("hipGetDevicePropertiesR0600", ADDRESS, JAVA_INT);
  private final Function allocateHost = bind("hipHostMalloc", ADDRESS, JAVA_LONG, JAVA_INT);
  private final Function copy = bind("hipMemcpyAsync", HANDLE, HANDLE, JAVA_LONG, JAVA_INT, HANDLE);

  Hip(Toolkit toolkit) {
    super(toolkit);
  }

  @Override
  int devices() {
    int status = init.status(0);
    if (status != 0) {
      throw new DeviceException(
          "this host has no ROCm device (%s). ROCm needs the right to open /dev/kfd and /dev/dri, often by the render group; or run with --device cpu"
              .formatted(explain(status)));
    }
    return Library.intResult(deviceCount::call);
  }

  @Override
  int release() {
    return Library.intResult(version::call) / 10_000_000;
  }

  @Override
  long retain(int device) {
    return device;
  }

  @Override
  void select(long retained) {
    setDevice.call((int) retained);
  }

  @Override
  void letGo(int device) {}

  @Override
  void enablePeerAccess(long retained) {
    checkPeerAccess(enablePeer, enablePeer.status((int) retained, 0));
  }

  @Override
  int processors(int device) {
    return attribute(device, MULTIPROCESSOR_COUNT);
  }

  /** With its features, such as {@code gfx90a:sramecc+:xnack-}. */
  @Override
  String architecture(int device) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment all = arena.allocate(PROPERTIES_BYTES, Long.BYTES);
      properties.call(all, device);
      return all.getString(ARCHITECTURE_OFFSET);
    }
  }

  @Override
  long allocateHost(long bytes) {
    return Library.longResult(result -> allocateHost.call(result, bytes, 0));
  }

  @Override
  void copy(long source, long target, long bytes, long stream) {
    copy.call(target, source, bytes, COPY_BY_ADDRESS, stream);
  }

  @Override
  Multiplier newMultiplier(GpuDevice device) {
    return new HipblasMultiplier(device, toolkit.matrices(release()), release());
  }

  @Override
  String explain(int status) {
    return errorString.apply(status);
  }
}
