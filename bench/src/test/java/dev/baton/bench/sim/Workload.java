package dev.baton.bench.sim;

import dev.baton.bench.sim.node.DigestModel;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.routing.index.PromptHashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Draws requests, many of which begin as an earlier one did, and knows their right answers. */
final class Workload {
  /** A pass over a sequence that begins with it throws or hangs. No other sequence does. */
  static final int POISON = 0;

  private static final int STOP = 1;

  /** A request, and its prompt and answer as one idle node would have them. */
  record Request(Generation generation, int[] reference) {
    String id() {
      return generation.attempt().choiceId();
    }

    boolean isPoison() {
      return reference[0] == POISON;
    }
  }

  /** A full block: what it must hold, and how a router names it. */
  record Block(long digest, PromptHashes sequence, int index) {}

  /** Of every request so far, answers included. */
  final Map<BlockHash, Block> blocks = new HashMap<>();

  private final Fleet fleet;
  private final RandomGenerator random;
  private final List<int[]> sequences = new ArrayList<>();
  private int serial;

  Workload(Fleet fleet, RandomGenerator random) {
    this.fleet = fleet;
    this.random = random;
  }

  Request next() {
    int[] prompt = fresh();
    if (!sequences.isEmpty() && random.nextBoolean()) {
      int[] earlier = sequences.get(random.nextInt(sequences.size()));
      System.arraycopy(earlier, 0, prompt, 0, Math.min(earlier.length, prompt.length));
    }
    Request request = request(prompt);
    sequences.add(request.reference());
    return request;
  }

  Request poison() {
    int[] prompt = fresh();
    prompt[0] = POISON;
    return request(prompt);
  }

  private int[] fresh() {
    int length = random.nextInt(1, fleet.maxModelLength());
    return random.ints(length, POISON + 1, Scenario.VOCABULARY).toArray();
  }

  private Request request(int[] prompt) {
    int room = fleet.maxModelLength() - prompt.length;
    Generation generation =
        new Generation(
                new AttemptId("request-" + serial++, 0),
                prompt,
                random.nextBoolean() ? room : random.nextInt(1, room + 1),
                new int[] {STOP},
                new Sampling(1, 0, 1, random.nextInt(3), 0),
                null)
            .salted(random.nextInt(10) == 0 ? "salt" : null);
    int[] reference = reference(generation);
    remember(generation, reference);
    return new Request(generation, reference);
  }

  /** No node computes the KV of a sequence's last token. */
  private void remember(Generation first, int[] tokens) {
    int size = fleet.blockSize();
    Generation whole =
        new Generation(first.attempt(), tokens, 1, first.stopTokens(), first.sampling(), null)
            .salted(first.cacheSalt());
    PromptHashes sequence = PromptHashes.of(whole, size);
    BlockHash hash = BlockHash.root(first.cacheSalt());
    long digest = DigestModel.EMPTY;
    for (int index = 0; index < sequence.blocks(); index++) {
      hash = hash.followedBy(tokens, index * size, size);
      digest = DigestModel.extend(digest, tokens, index * size, (index + 1) * size);
      blocks.put(hash, new Block(digest, sequence, index));
    }
  }

  /** From the model's definition alone, with no engine and no blocks. */
  private static int[] reference(Generation generation) {
    int length = generation.tokens().length;
    int[] tokens = Arrays.copyOf(generation.tokens(), length + generation.maxTokens());
    do {
      long digest = DigestModel.extend(DigestModel.EMPTY, tokens, 0, length);
      SamplingParams draw = SamplingParams.at(length, generation.sampling());
      tokens[length++] = DigestModel.nextToken(digest, draw, Scenario.VOCABULARY);
    } while (length < tokens.length && tokens[length - 1] != STOP);
    return Arrays.copyOf(tokens, length);
  }
}
