package dev.baton.node;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.host.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names what a node computes on, so that routers can tell which nodes take turns. A host is its
 * kernel's boot, which its containers share.
 */
final class HardwareKey {
  private static final String ALLOWED_CORES = "Cpus_allowed_list:";

  private HardwareKey() {}

  /** Null if a second node like this one would not have to wait for it, or if that is not known. */
  static @Nullable String of(List<Device> devices, int threads) {
    Optional<String> part =
        devices.getFirst().kind() == DeviceKind.CPU
            ? allowedCores().filter(cores -> isCrowdedByTwo(cores, threads))
            : cards(devices);
    String host = Place.here().boot();
    return part.filter(_ -> !host.isEmpty()).map(name -> host + "/" + name).orElse(null);
  }

  /** The cores are listed as Linux does it, such as {@code 0-3,8}. */
  static boolean isCrowdedByTwo(String cores, int threads) {
    int count =
        Stream.of(cores.split(","))
            .map(range -> Stream.of(range.split("-")).map(Integer::valueOf).toList())
            .mapToInt(ends -> ends.getLast() - ends.getFirst() + 1)
            .sum();
    return 2L * threads > count;
  }

  /** The MIG instances of a card have its address, and yet compute side by side. */
  private static Optional<String> cards(List<Device> devices) {
    return devices.stream().anyMatch(device -> device.name().contains(" MIG "))
        ? Optional.empty()
        : Optional.of(
            devices.stream()
                .flatMap(device -> device.busId().stream())
                .sorted()
                .collect(Collectors.joining(",")));
  }

  private static Optional<String> allowedCores() {
    try {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith(ALLOWED_CORES))
          .map(line -> line.substring(ALLOWED_CORES.length()).strip())
          .filter(cores -> cores.matches("\\d[\\d,-]*"))
          .findFirst();
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
