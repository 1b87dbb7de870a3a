package dev.baton.engine.grammar;

import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * An immutable stack: what is left of one rule, above what must follow it. A fork stands for
 * several stacks, so that alternatives which begin alike do not multiply as they nest.
 */
final class Frame {
  private static final int NO_RULE = -1;

  /** The bottom of every stack. An answer that has only this left is complete. */
  static final Frame END = new Frame();

  final int rule;

  /** How many of the rule's bytes, parts or repetitions are done. */
  final int done;

  final Frame below;

  /** Of the whole stack. It decides equality, since forks have too many paths to compare. */
  final long digest;

  /** Empty unless this is a fork. None of them is one. */
  private final List<Frame> branches;

  Frame(int rule, int done, Frame below) {
    this.rule = rule;
    this.done = done;
    this.below = below;
    branches = List.of();
    digest = mix(mix(below.digest) + top());
  }

  private Frame(Set<Frame> branches) {
    rule = NO_RULE;
    done = 0;
    below = END;
    this.branches = List.copyOf(branches);
    digest = branches.stream().mapToLong(branch -> mix(branch.digest)).sum();
  }

  private Frame() {
    rule = NO_RULE;
    done = 0;
    below = this;
    branches = List.of();
    digest = 0;
  }

  /** Any one of some stacks, of which none is a fork. */
  static Frame either(Set<Frame> stacks) {
    return stacks.size() == 1 ? stacks.iterator().next() : new Frame(stacks);
  }

  /** The stacks that it stands for. */
  List<Frame> ways() {
    return isFork() ? branches : List.of(this);
  }

  boolean isFork() {
    return !branches.isEmpty();
  }

  /** Equal for stacks that differ only lower down. */
  long top() {
    return ((long) rule << Integer.SIZE) | done;
  }

  /** What is left once one more of the rule's {@code total} is done. */
  Frame advanced(int total) {
    return done + 1 == total ? below : new Frame(rule, done + 1, below);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame that && digest == that.digest;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(digest);
  }

  private static long mix(long value) {
    return new SplittableRandom(value).nextLong();
  }
}
