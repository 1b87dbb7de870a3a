package dev.baton.cli.up;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Divides a host's cores, memory and GPUs among its nodes. */
final class Shares {
  /** One node's part, with {@code gpuMemory} as a fraction of each of its cards. */
  record Share(int threads, List<Integer> devices, double gpuMemory) {}

  private Shares() {}

  /**
   * The first nodes get the cores that are left over. A node's most crowded card decides its part
   * of the memory.
   *
   * @param asked each node's devices, or none to leave the choice here
   */
  static List<Share> divide(List<List<Integer>> asked, int cores, int devices, double gpuMemory) {
    List<List<Integer>> given = place(asked, devices);
    int nodes = given.size();
    List<Share> shares = new ArrayList<>();
    for (List<Integer> own : given) {
      long crowd =
          own.stream()
              .mapToLong(card -> given.stream().filter(node -> node.contains(card)).count())
              .max()
              .orElseThrow();
      int threads = cores / nodes + (shares.size() < cores % nodes ? 1 : 0);
      shares.add(new Share(Math.max(1, threads), own, gpuMemory / crowd));
    }
    return shares;
  }

  /** Each CPU node has a copy of the weights, and the kernel would kill one that does not fit. */
  static void requireRoom(int nodes, long weightBytes, long hostBytes) {
    if (nodes * weightBytes > hostBytes) {
      throw new IllegalArgumentException(
          "the weights take %,d MiB in each node and %,d MiB in all, but this host or container has %,d MiB; use fewer nodes (`baton up --nodes 1` starts one), a smaller model or more memory"
              .formatted(weightBytes >> 20, (nodes * weightBytes) >> 20, hostBytes >> 20));
    }
  }

  /** Nodes that ask for nothing take in turn the cards that nobody asks for, or else all cards. */
  private static List<List<Integer>> place(List<List<Integer>> asked, int devices) {
    List<Integer> all = IntStream.range(0, devices).boxed().toList();
    List<Integer> spare =
        all.stream().filter(card -> asked.stream().noneMatch(node -> node.contains(card))).toList();
    List<Integer> turns = spare.isEmpty() ? all : spare;
    List<List<Integer>> given = new ArrayList<>();
    int turn = 0;
    for (List<Integer> node : asked) {
      given.add(node.isEmpty() ? List.of(turns.get(turn++ % turns.size())) : node);
    }
    return given;
  }
}
