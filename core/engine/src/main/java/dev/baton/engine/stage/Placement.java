package dev.baton.engine.stage;

import dev.baton.device.Device;
import java.util.List;

/** Where one stage's layers run. Stages on one device share one instance of it. */
public record Placement(Device device, Layers layers) {
  public static List<Placement> whole(Device device, int layers) {
    return List.of(new Placement(device, Layers.all(layers)));
  }

  /** Each once, in the stages' order. */
  public static List<Device> devices(List<Placement> stages) {
    return stages.stream().map(Placement::device).distinct().toList();
  }
}
