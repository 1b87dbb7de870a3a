package dev.baton.engine.stage;

import dev.baton.device.Device;
import java.util.List;

/** Where one stage's layers run. Stages on one device share one instance of it. */
public record Placement(Device device, Layers layers) {
  public static List<Placement> whole(Device device, int layers) {
    return List.of(new Placement(device, Layers.all(layers)));
  }

  @Override
  public String toString() {
    return layers + " on " + device.name();
  }
}
