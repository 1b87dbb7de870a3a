package dev.baton.cli.options;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import picocli.CommandLine.Option;

/** What computes. */
public final class DeviceOptions {
  enum Choice {
    AUTO,
    CPU,
    CUDA,
    ROCM
  }

  @Option(
      names = "--device",
      paramLabel = "auto|cpu|cuda|rocm",
      description =
          "Whose processors and memory to use. Default: auto, which takes a GPU if there is one.")
  Choice device = Choice.AUTO;

  public boolean isAuto() {
    return device == Choice.AUTO;
  }

  public DeviceKind kind() {
    return switch (device) {
      case AUTO -> Devices.best();
      case CPU -> DeviceKind.CPU;
      case CUDA -> DeviceKind.CUDA;
      case ROCM -> DeviceKind.ROCM;
    };
  }
}
