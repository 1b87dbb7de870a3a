package dev.baton.device;

import dev.baton.device.host.HostDevice;

/** Finds and opens the devices of this host. */
public final class Devices {
  private Devices() {}

  /** How many devices of this kind can be opened. It creates no context on any of them. */
  public static int count(DeviceKind kind) {
    return kind == DeviceKind.CPU ? 1 : 0;
  }

  /** A GPU kind if there is one, and otherwise the CPU. */
  public static DeviceKind best() {
    return count(DeviceKind.CUDA) > 0 ? DeviceKind.CUDA : DeviceKind.CPU;
  }

  /**
   * Opens the device with this index among those of its kind.
   *
   * @throws DeviceException saying what is missing
   */
  public static Device open(DeviceKind kind, int index) {
    if (index >= count(kind)) {
      throw new DeviceException("this host has no %s device %d".formatted(kind, index));
    }
    return new HostDevice();
  }
}
