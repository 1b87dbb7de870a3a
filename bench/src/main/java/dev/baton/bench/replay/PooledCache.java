package dev.baton.bench.replay;

import dev.baton.bench.load.Request;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/**
 * One cache that every prompt passes through in no time, and that drops what was used longest ago.
 */
final class PooledCache {
  private record Block(long spanId, int end) {}

  private final SequencedSet<Block> blocks = new LinkedHashSet<>();
  private final long capacity;
  private final int blockSize;

  PooledCache(long capacity, int blockSize) {
    this.capacity = capacity;
    this.blockSize = blockSize;
  }

  /** Returns the cached tokens. As on a node, they are whole blocks and never the last token. */
  int serve(Request request) {
    List<Block> prompt = blocksOf(request);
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

  /** A block is known by where its last token lies. */
  private List<Block> blocksOf(Request request) {
    List<Block> prompt = new ArrayList<>();
    int end = blockSize;
    for (Request.Span span : request.spans()) {
      for (; end <= span.tokens(); end += blockSize) {
        prompt.add(new Block(span.id(), end));
      }
      end -= span.tokens();
    }
    return prompt;
  }
}
