package dev.baton.engine.grammar;

import org.jspecify.annotations.Nullable;

/** An immutable stack: what is left of one rule, above what must follow it. */
final class Frame {
  /** The bottom of every stack. An answer that has only this left is complete. */
  static final Frame END = new Frame();

  final int rule;

  /** How many of the rule's bytes, parts or repetitions are done. */
  final int done;

  final Frame below;
  final int depth;
  private final int hash;

  Frame(int rule, int done, Frame below) {
    this.rule = rule;
    this.done = done;
    this.below = below;
    depth = below.depth + 1;
    int mixed = ((below.hash + rule) * 0x9e3779b9 + done) * 0x85ebca6b;
    hash = mixed ^ (mixed >>> 15);
  }

  private Frame() {
    rule = -1;
    done = 0;
    below = this;
    depth = 0;
    hash = 0;
  }

  /** What is left once one more of the rule's {@code total} is done. */
  Frame advanced(int total) {
    return done + 1 == total ? below : new Frame(rule, done + 1, below);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Stacks share their lower frames.
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Frame that) || hash != that.hash || depth != that.depth) {
      return false;
    }
    for (Frame a = this, b = that; a != b; a = a.below, b = b.below) {
      if (a.rule != b.rule || a.done != b.done) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
