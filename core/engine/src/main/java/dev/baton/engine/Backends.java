package dev.baton.engine;

import dev.baton.device.Device;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.cpu.CpuBackend;
import dev.baton.engine.gpu.GpuBackend;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;
import java.util.List;

/** Picks the back end for a device. */
public final class Backends {
  private Backends() {}

  /** The weights and the device stay the caller's, to close after the back end. */
  public static Backend open(Weights weights, Device device, BackendSettings settings) {
    return open(weights, Placement.whole(device, weights.model().layers().size()), settings);
  }

  /** The stages cover the model's layers in order, on devices of one kind. */
  public static Backend open(Weights weights, List<Placement> stages, BackendSettings settings) {
    return stages.getFirst().device() instanceof Gpu
        ? new GpuBackend(weights.model(), stages, settings)
        : new CpuBackend(weights, stages, settings);
  }
}
