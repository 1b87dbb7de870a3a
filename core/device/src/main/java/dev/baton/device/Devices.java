package dev.baton.device;

import dev.baton.device.binding.Toolkit;
import dev.baton.device.gpu.GpuDevice;
import dev.baton.device.host.HostDevice;
import java.util.List;
import java.util.Map;

/** Finds and opens the devices of this host. */
public final class Devices {
  private Devices() {}

  /** How many devices of this kind can be opened. It creates no context on any of them. */
  public static int count(DeviceKind kind) {
    return kind == DeviceKind.CPU ? 1 : GpuDevice.count(new Toolkit(kind, System.getenv()));
  }

  /** A GPU kind if there is one, and otherwise the CPU. */
  public static DeviceKind best() {
    return List.of(DeviceKind.CUDA, DeviceKind.ROCM).stream()
        .filter(kind -> count(kind) > 0)
        .findFirst()
        .orElse(DeviceKind.CPU);
  }

  /**
   * Opens the device with this index among those of its kind. Any but the CPU is a {@link Gpu}.
   *
   * @throws DeviceException saying what is missing
   */
  public static Device open(DeviceKind kind, int index) {
    return open(kind, index, System.getenv());
  }

  /** As if these were the process's variables, which say where libraries and kernels are kept. */
  public static Device open(DeviceKind kind, int index, Map<String, String> environment) {
    if (kind == DeviceKind.CPU && index != 0) {
      throw new DeviceException("this host has no CPU device " + index);
    }
    return kind == DeviceKind.CPU
        ? new HostDevice()
        : GpuDevice.open(new Toolkit(kind, environment), index);
  }
}
