package dev.baton.engine;

import dev.baton.device.Device;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.cpu.CpuBackend;
import dev.baton.engine.gpu.GpuBackend;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;

/** Picks the back end for a device. */
public final class Backends {
  private Backends() {}

  /** The weights and the device stay the caller's, to close after the back end. */
  public static Backend open(
      ModelConfig config, Weights weights, Device device, BackendSettings settings) {
    return device instanceof Gpu gpu
        ? new GpuBackend(gpu, config, weights, settings)
        : new CpuBackend(config, weights, device, settings);
  }
}
