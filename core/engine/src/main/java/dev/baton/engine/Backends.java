package dev.baton.engine;

import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.cpu.CpuBackend;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;

/** Picks the back end for a device. */
public final class Backends {
  private Backends() {}

  /** The weights and the device stay the caller's, to close after the back end. */
  public static Backend open(ModelConfig config, Weights weights, Device device, BackendSettings settings) {
    return switch (device.kind()) {
      case CPU -> new CpuBackend(config, weights, device, settings);
      case CUDA -> throw new DeviceException("this build has no back end for " + device.name());
    };
  }
}
