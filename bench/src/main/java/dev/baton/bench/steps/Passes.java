package dev.baton.bench.steps;

import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The passes that are timed. They share one long sequence, so that attention always reads KV that
 * has been written: unwritten memory reads faster than real KV, and may hold NaN.
 */
final class Passes {
  private static final Draw DRAW = new Draw(1, 0, 1, 0.5);

  private final KvLayout layout;
  private final int[] tokens;
  private final int[] blocks;

  Passes(KvLayout layout, int vocabulary, int length) {
    this.layout = layout;
    tokens = new SplittableRandom(0).ints(length, 0, vocabulary).toArray();
    blocks = IntStream.range(0, layout.blocks()).toArray();
  }

  /** Positions [from, to) of the long sequence. */
  List<Slice> chunk(int from, int to) {
    return List.of(new Slice(tokens, from, to, blocks, null));
  }

  /**
   * The last token of so many sequences. Each has blocks of its own, or they would share a cache.
   */
  List<Slice> decode(int sequences, int length) {
    int each = layout.blocksFor(length);
    return IntStream.range(0, sequences)
        .mapToObj(i -> Arrays.copyOfRange(blocks, i * each, (i + 1) * each))
        .map(own -> new Slice(tokens, length - 1, length, own, DRAW))
        .toList();
  }

  /** How many sequences of this length the long one's blocks can stand for. */
  int sequencesOf(int length) {
    return layout.blocksFor(tokens.length) / layout.blocksFor(length);
  }
}
