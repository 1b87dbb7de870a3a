package dev.baton.engine.cost;

import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Made-up passes to time. They use the start of the pool, whatever KV it holds. */
record Passes(KvLayout layout, int vocabulary) {
  private static final SamplingParams DRAW = new SamplingParams(1, 0, 1, 0.5);

  /** Positions [from, to) of one sequence, with no draw. */
  List<Slice> chunk(int from, int to) {
    return List.of(slice(0, from, to, null));
  }

  /**
   * The last token of so many sequences. Each has blocks and a token of its own, or they would
   * share a cache and their experts.
   */
  List<Slice> decode(int sequences, int length) {
    return IntStream.range(0, sequences).mapToObj(i -> slice(i, length - 1, length, DRAW)).toList();
  }

  /** How many sequences of this length the pool holds. */
  int sequencesOf(int length) {
    return layout.groups().stream()
        .mapToInt(group -> group.blocks() / group.blocksHeld(length, layout.blockSize()))
        .min()
        .orElseThrow();
  }

  private Slice slice(int sequence, int from, int to, @Nullable SamplingParams draw) {
    SplittableRandom random = new SplittableRandom(sequence);
    int[] tokens = new int[to];
    for (int position = from; position < to; position++) {
      tokens[position] = random.nextInt(vocabulary);
    }
    return new Slice(tokens, from, to, StraightTables.of(layout, sequence, to), draw);
  }
}
