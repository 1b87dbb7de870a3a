package dev.baton.device;

import dev.baton.device.cuda.CudaDevice;
import dev.baton.device.host.HostDevice;

/** Finds and opens the devices of this host. */
public final class Devices {
  private Devices() {}

  /** How many devices of this kind can be opened. It creates no context on any of them. */
  public static int count(DeviceKind kind) {
    return switch (kind) {
      case CPU -> 1;
      case CUDA -> CudaDevice.count();
    };
  }

  /** A GPU kind if there is one, and otherwise the CPU. */
  public static DeviceKind best() {
    return count(DeviceKind.CUDA) > 0 ? DeviceKind.CUDA : DeviceKind.CPU;
  }

  /**
   * Opens the device with this index among those of its kind. Any but the CPU is a {@link Gpu}.
   *
   * @throws DeviceException saying what is missing
   */
  public static Device open(DeviceKind kind, int index) {
    if (kind == DeviceKind.CPU && index != 0) {
      throw new DeviceException("this host has no CPU device " + index);
    }
    return switch (kind) {
      case CPU -> new HostDevice();
      case CUDA -> CudaDevice.open(index);
    };
  }
}
