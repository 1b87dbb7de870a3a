package dev.baton.cli.up;

import static java.util.Objects.requireNonNullElse;

import dev.baton.cli.options.RouterOptions.Disaggregate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Flags for how many nodes {@code baton up} starts, and who chooses their roles. */
final class NodeCounts {
  /** Either the cluster chooses every role, or all are pinned. */
  record Counts(int flexible, int prefills, int decodes) {
    int total() {
      return flexible + prefills + decodes;
    }

    String describe() {
      return "a router"
          + switch (flexible) {
            case 0 -> ", %d prefill and %d decode node(s)".formatted(prefills, decodes);
            case 1 -> " and one node";
            default -> " and %d nodes whose roles the cluster chooses".formatted(flexible);
          };
    }
  }

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description =
          "Nodes whose roles the cluster chooses. Default: one for each GPU; the CPU gets a pinned pair.")
  @Nullable Integer nodes;

  @Option(
      names = "--prefill",
      paramLabel = "N",
      description =
          "Nodes that are pinned to prefill; 0 gives plain replicas. With --decode alone, 1.")
  @Nullable Integer prefill;

  @Option(
      names = "--decode",
      paramLabel = "N",
      description = "Nodes that are pinned to decode. With --prefill alone, 1.")
  @Nullable Integer decode;

  /**
   * @param roleFlag a given flag that is for the nodes of one role, if there is one
   * @param places how many nodes can have a GPU to themselves; none on the CPU
   */
  Counts resolve(Disaggregate policy, @Nullable String roleFlag, int places) {
    String pinning = prefill != null ? "--prefill" : decode != null ? "--decode" : roleFlag;
    if (nodes != null) {
      return flexible(nodes, policy, pinning);
    }
    // Two nodes on one card take turns, so they are started only for who asks for hand-offs.
    return pinning != null || places < (policy == Disaggregate.ALWAYS ? 2 : 1)
        ? pinned(requireNonNullElse(prefill, 1), requireNonNullElse(decode, 1), policy)
        : new Counts(places, 0, 0);
  }

  private static Counts flexible(int nodes, Disaggregate policy, @Nullable String pinning) {
    if (pinning != null) {
      throw new IllegalArgumentException(
          "--nodes leaves roles to the cluster, and %s pins them; give only one, as a flag or as its BATON_ variable"
              .formatted(pinning));
    }
    if (nodes < 1) {
      throw new IllegalArgumentException("--nodes must be at least 1");
    }
    if (nodes < 2 && policy == Disaggregate.ALWAYS) {
      throw new IllegalArgumentException("--disaggregate always needs --nodes 2 or more");
    }
    return new Counts(nodes, 0, 0);
  }

  private static Counts pinned(int prefills, int decodes, Disaggregate policy) {
    if (decodes < 1 || prefills < 0) {
      throw new IllegalArgumentException("--decode must be at least 1, and --prefill at least 0");
    }
    if (prefills == 0 && policy == Disaggregate.ALWAYS) {
      throw new IllegalArgumentException("--disaggregate always needs --prefill 1 or more");
    }
    // Prefill nodes that get no work would only take cores and memory from the others.
    return new Counts(0, policy == Disaggregate.NEVER ? 0 : prefills, decodes);
  }
}
