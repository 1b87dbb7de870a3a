package dev.baton.engine.stage;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * How a node's layers are to be divided into stages.
 *
 * @param devices the index of each stage's device; with none there is one stage
 * @param layers how many each stage takes; with none they are divided evenly
 */
public record Split(Numbers devices, Numbers layers) {
  /** Each costs a listener, a staging ring and a link to every peer. */
  public static final int MAX_STAGES = 16;

  public Split {
    int stages = devices.values().size();
    int counts = layers.values().size();
    if (stages > MAX_STAGES) {
      throw new IllegalArgumentException(
          "%s names %d stages, and a node has at most %d"
              .formatted(devices.flag(), stages, MAX_STAGES));
    }
    if (layers.values().contains(0)) {
      throw new IllegalArgumentException(layers + " leaves a stage without layers");
    }
    if (counts > 1 && stages == 0) {
      throw new IllegalArgumentException(
          "%s needs --devices to name a device for each of its %d stages"
              .formatted(layers, counts));
    }
    if (counts > 0 && stages > 0 && counts != stages) {
      throw new IllegalArgumentException(
          "%s must give one count of layers for each device of %s".formatted(layers, devices));
    }
  }

  public static Split parse(String devices, String layers) {
    return new Split(Numbers.parse("--devices", devices), Numbers.parse("--split", layers));
  }

  /**
   * Each stage's layers. In an even split the first stages take what is left over, since the last
   * has the head.
   *
   * @throws IllegalArgumentException if the split does not suit a model with so many
   */
  public List<Layers> over(int total) {
    int stages = Math.max(1, devices.values().size());
    long sum = layers.values().stream().mapToLong(count -> count).sum();
    if (sum != 0 && sum != total) {
      throw new IllegalArgumentException(
          "%s adds up to %d layers, and the model has %d".formatted(layers, sum, total));
    }
    if (stages > total) {
      throw new IllegalArgumentException(
          "%s names %d stages, and the model has only %d layers".formatted(devices, stages, total));
    }
    List<Layers> parts = new ArrayList<>();
    for (int stage = 0, from = 0; stage < stages; stage++) {
      int count =
          sum == 0 ? Math.ceilDiv(total - from, stages - stage) : layers.values().get(stage);
      parts.add(new Layers(from, from + count, total));
      from += count;
    }
    return parts;
  }

  /**
   * Each stage's device, opened once, for the caller to close. On the CPU every index means the
   * host.
   *
   * @param otherwise the device's index if the split names none
   */
  public List<Device> open(DeviceKind kind, int otherwise) {
    if (devices.values().isEmpty()) {
      return List.of(Devices.open(kind, otherwise));
    }
    Map<Integer, Device> opened = new HashMap<>();
    return devices.values().stream()
        .map(index -> kind == DeviceKind.CPU ? 0 : index)
        .map(index -> opened.computeIfAbsent(index, _ -> Devices.open(kind, index)))
        .toList();
  }

  /** Deals a model's layers out to the devices that {@link #open} gave. */
  public List<Placement> place(List<Device> opened, int total) {
    List<Layers> parts = over(total);
    return IntStream.range(0, parts.size())
        .mapToObj(stage -> new Placement(opened.get(stage), parts.get(stage)))
        .toList();
  }
}
