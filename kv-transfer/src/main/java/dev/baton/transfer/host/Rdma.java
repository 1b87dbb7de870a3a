package dev.baton.transfer.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A host's RDMA cards, as sysfs shows them and /dev lets this process use them. */
public record Rdma(Path sysfs, Path dev) {
  /**
   * An active port.
   *
   * @param name as UCX has it, such as {@code mlx5_0:1}
   * @param device its card's place in the PCI tree
   */
  public record Port(String name, Path device) {}

  private static final List<String> GPU_DIRECT_MODULES =
      List.of(
          "module/nvidia_peermem",
          "module/nv_peer_mem",
          "kernel/mm/memory_peers",
          "module/efa_nv_peermem");

  public static Rdma ofThisHost() {
    return new Rdma(Path.of("/sys"), Path.of("/dev"));
  }

  /** Those that this process can open. */
  public List<Port> ports() {
    return activePorts(this::canOpen);
  }

  /** A container sees every card of its host, but can open only those that it was given. */
  public List<Port> deniedPorts() {
    return activePorts(card -> !canOpen(card));
  }

  private List<Port> activePorts(Predicate<String> cards) {
    return children(sysfs.resolve("class/infiniband")).stream()
        .filter(card -> cards.test(card.getFileName().toString()))
        .flatMap(card ->
            children(card.resolve("ports")).stream()
                .filter(port -> read(port.resolve("state")).endsWith(": ACTIVE"))
                .map(port ->
                    new Port(
                        card.getFileName() + ":" + port.getFileName(),
                        real(card.resolve("device")))))
        .toList();
  }

  /** Whether a peer-memory module is loaded. With dma-buf a card may reach GPUs without one. */
  public boolean reachesGpus() {
    return GPU_DIRECT_MODULES.stream().anyMatch(module -> Files.exists(sysfs.resolve(module)));
  }

  /** The ports that share the most PCI bridges with a GPU or, failing that, its NUMA node. */
  public List<Port> nearest(String gpuBusId) {
    Path gpu = real(sysfs.resolve("bus/pci/devices").resolve(gpuBusId));
    List<Port> ports = ports();
    int best = ports.stream().mapToInt(port -> closeness(gpu, port.device())).max().orElse(0);
    return ports.stream().filter(port -> closeness(gpu, port.device()) == best).toList();
  }

  /** UCX's own rule: it can read and write the card's verbs device. */
  private boolean canOpen(String card) {
    return children(sysfs.resolve("class/infiniband_verbs")).stream()
        .filter(verbs -> read(verbs.resolve("ibdev")).equals(card))
        .map(verbs -> dev.resolve("infiniband").resolve(verbs.getFileName()))
        .anyMatch(
            node -> !Files.isRegularFile(node) && Files.isReadable(node) && Files.isWritable(node));
  }

  private static int closeness(Path gpu, Path card) {
    int shared = 0;
    for (Path above = gpu; above != null; above = above.getParent()) {
      shared += card.startsWith(above) ? 1 : 0;
    }
    boolean sameNode = read(gpu.resolve("numa_node")).equals(read(card.resolve("numa_node")));
    return 2 * shared + (sameNode ? 1 : 0);
  }

  private static List<Path> children(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException | UncheckedIOException absent) {
      return List.of();
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException absent) {
      return "";
    }
  }

  private static Path real(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException absent) {
      return link;
    }
  }
}
