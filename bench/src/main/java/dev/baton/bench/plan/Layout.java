package dev.baton.bench.plan;

import static java.util.Locale.ROOT;

import dev.baton.routing.placement.Disaggregation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cluster, in the terms of the flags of {@code baton up}.
 *
 * @param unpinned whether the roles are left to the cluster. Its nodes start as decode nodes
 */
public record Layout(
    int prefill,
    int decode,
    Disaggregation disaggregate,
    int maxNumBatchedTokens,
    boolean unpinned) {
  /** With more, the simulation's links alone take minutes. */
  public static final int MAX_NODES = 256;

  public Layout {
    if (unpinned
        && (decode < (disaggregate == Disaggregation.ALWAYS ? 2 : 1) || decode > MAX_NODES)) {
      throw new IllegalArgumentException(
          "--nodes must be from 1 to %d, and 2 or more with --disaggregate always"
              .formatted(MAX_NODES));
    }
    if (decode < 1 || prefill < 0 || decode > MAX_NODES || prefill > MAX_NODES) {
      throw new IllegalArgumentException(
          "--decode must be from 1 to %1$d, and --prefill from 0 to %1$d".formatted(MAX_NODES));
    }
    if (!unpinned && prefill == 0 && disaggregate == Disaggregation.ALWAYS) {
      throw new IllegalArgumentException("--disaggregate always needs --prefill 1 or more");
    }
    if ((!unpinned && prefill == 0) || disaggregate == Disaggregation.NEVER) {
      prefill = 0;
      disaggregate = Disaggregation.NEVER;
    }
  }

  public Layout(int prefill, int decode, Disaggregation disaggregate, int cap) {
    this(prefill, decode, disaggregate, cap, false);
  }

  public static Layout unpinned(int count, int cap) {
    return new Layout(0, count, Disaggregation.AUTO, cap, true);
  }

  public static Layout replicas(int count, int cap) {
    return new Layout(0, count, Disaggregation.NEVER, cap);
  }

  /** The ways to use prefill nodes that are tried, if the user wants only one or names none. */
  public static List<Disaggregation> splitModes(@Nullable Disaggregation only) {
    return only == null || only == Disaggregation.NEVER
        ? List.of(Disaggregation.AUTO, Disaggregation.ALWAYS)
        : List.of(only);
  }

  public int nodes() {
    return prefill + decode;
  }

  String mode() {
    return disaggregate.name().toLowerCase(ROOT);
  }

  /** Of a split. */
  public String brief() {
    return "%d + %d %s".formatted(prefill, decode, mode());
  }

  public String describe() {
    String plural = decode == 1 ? "" : "s";
    if (unpinned) {
      return "%d node%s, roles by the cluster".formatted(decode, plural);
    }
    return prefill == 0
        ? "%d replica%s".formatted(decode, plural)
        : "%d prefill + %d decode (%s)".formatted(prefill, decode, mode());
  }
}
