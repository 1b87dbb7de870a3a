package dev.baton.bench.steps;

import dev.baton.bench.BlockTables;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The passes that are timed. They share one long sequence, so that attention always reads KV that
 * has been written: unwritten memory reads faster than real KV, and may hold NaN.
 */
final class Passes {
  private static final SamplingParams DRAW = new SamplingParams(1, 0, 1, 0.5);

  private final KvLayout layout;
  private final int vocabulary;
  private final int[] tokens;
  private final int[][] tables;

  Passes(KvLayout layout, int vocabulary, int length) {
    this.layout = layout;
    this.vocabulary = vocabulary;
    tokens = text(0, length);
    tables = BlockTables.of(layout, 0, length);
  }

  /** Positions [from, to) of the long sequence. */
  List<Slice> chunk(int from, int to) {
    return List.of(new Slice(tokens, from, to, tables, null));
  }

  /**
   * The last token of so many sequences. Each has blocks and tokens of its own, or they would share
   * a cache and their experts.
   */
  List<Slice> decode(int sequences, int length) {
    return IntStream.range(0, sequences)
        .mapToObj(i ->
            new Slice(text(i, length), length - 1, length, BlockTables.of(layout, i, length), DRAW))
        .toList();
  }

  /** How many sequences of this length the long one's blocks can stand for. */
  int sequencesOf(int length) {
    return layout.blocksFor(tokens.length) / layout.blocksFor(length);
  }

  private int[] text(int sequence, int length) {
    return new SplittableRandom(sequence).ints(length, 0, vocabulary).toArray();
  }
}
