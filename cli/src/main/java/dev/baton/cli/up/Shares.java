package dev.baton.cli.up;

import java.util.List;
import java.util.stream.IntStream;

/** Divides a host's cores and GPUs among its nodes. */
final class Shares {
  /** One node's part, with {@code gpuMemory} as a fraction of its card. */
  record Share(int threads, int deviceIndex, double gpuMemory) {}

  private Shares() {}

  /** Nodes take the devices in turn, and the first ones get the cores that are left over. */
  static List<Share> divide(int nodes, int cores, int devices, double gpuMemory) {
    return IntStream.range(0, nodes)
        .mapToObj(node -> {
          int device = node % devices;
          return new Share(
              Math.max(1, part(cores, nodes, node)),
              device,
              gpuMemory / part(nodes, devices, device));
        })
        .toList();
  }

  private static int part(int total, int parts, int index) {
    return total / parts + (index < total % parts ? 1 : 0);
  }
}
