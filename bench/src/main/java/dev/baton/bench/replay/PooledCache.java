package dev.baton.bench.replay;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.stream.IntStream;

/**
 * One cache that every prompt passes through in no time, and that drops what was used longest ago.
 */
final class PooledCache {
  private record Block(long hashId, int offset) {}

  private final SequencedSet<Block> blocks = new LinkedHashSet<>();
  private final long capacity;
  private final int blockSize;

  PooledCache(long capacity, int blockSize) {
    this.capacity = capacity;
    this.blockSize = blockSize;
  }

  /** Returns the cached tokens. As on a node, they are whole blocks and never the last token. */
  int serve(Trace.Request request) {
    List<Block> prompt =
        IntStream.range(0, request.inputTokens() / blockSize)
            .map(block -> block * blockSize)
            .mapToObj(at -> new Block(request.hashIds().get(at / Trace.SPAN), at % Trace.SPAN))
            .toList();
    long hits =
        prompt.stream()
            .limit((request.inputTokens() - 1) / blockSize)
            .takeWhile(blocks::contains)
            .count();
    prompt.reversed().forEach(blocks::addLast); // so that a prompt's end goes before its start
    while (blocks.size() > capacity) {
      blocks.removeFirst();
    }
    return (int) hits * blockSize;
  }
}
