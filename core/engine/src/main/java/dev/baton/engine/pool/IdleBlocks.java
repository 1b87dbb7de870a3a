package dev.baton.engine.pool;

import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * The cached blocks that nobody holds, and the order of their eviction: least recently used first.
 * But once most are blocks that a window has passed, those go first. Otherwise one long prompt
 * would evict the last window of every conversation, which is all that its next turn can hit.
 */
final class IdleBlocks {
  /** Both are oldest first. */
  private final SequencedSet<Integer> released = new LinkedHashSet<>();

  private final SequencedSet<Integer> passed = new LinkedHashSet<>();
  private final long[] idleSince;
  private long time;

  IdleBlocks(int blocks) {
    idleSince = new long[blocks];
  }

  void add(int block, boolean behindWindow) {
    (behindWindow ? passed : released).addLast(block);
    idleSince[block] = time++;
  }

  boolean remove(int block) {
    return released.remove(block) || passed.remove(block);
  }

  int size() {
    return released.size() + passed.size();
  }

  int evict() {
    boolean passedFirst =
        passed.size() > released.size()
            || (!passed.isEmpty() && idleSince[passed.getFirst()] < idleSince[released.getFirst()]);
    return (passedFirst ? passed : released).removeFirst();
  }
}
