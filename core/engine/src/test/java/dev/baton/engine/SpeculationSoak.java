package dev.baton.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.engine.gpu.Poison;
import dev.baton.engine.stage.Placement;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Logprobs;
import dev.baton.protocol.Sampling;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Keeps a drafting node under a seeded load that swells and ebbs, in a pool that is too small for
 * its peaks. Some requests are cancelled. Each token is compared with an answer that was made alone
 * and with no drafter.
 */
final class SpeculationSoak implements AutoCloseable {
  private static final int BLOCKS = 40;

  /** Between two log-probabilities after one text, which other batches have rounded otherwise. */
  private static final float TOLERANCE = 0.15f;

  /** A request, and what it gets without a drafter. */
  record Known(Generation generation, List<Token> answer) {}

  private final DraftingNode node;
  private final List<Known> known;
  private final int sequences;
  private final Random random;
  private final List<Request> requests = new ArrayList<>();
  private int load = 1;
  private int submitted;
  private long tokens;
  private long agreed;

  SpeculationSoak(
      String drafter, List<Placement> stages, int sequences, List<Known> known, long seed) {
    node = new DraftingNode(drafter, BLOCKS, stages, sequences);
    this.sequences = sequences;
    this.known = known;
    random = new Random(seed);
  }

  /**
   * Prompts of a few ids, so that they repeat themselves. Every third is sampled, and every fourth
   * has log-probabilities.
   */
  static List<Known> answers(List<Placement> stages, int count, int longest) {
    Random random = new Random(0);
    try (DraftingNode plain = new DraftingNode("", BLOCKS, stages)) {
      return IntStream.range(0, count)
          .mapToObj(i ->
              new Generation(
                  new AttemptId("known", i),
                  random.ints(1 + random.nextInt(longest), 40, 43).toArray(),
                  longest - random.nextInt(longest / 2),
                  new int[0],
                  i % 3 == 2 ? new Sampling(0.7f, 3, 0.9f, i, 0) : Sampling.GREEDY,
                  i % 4 == 0 ? 1 : null))
          .map(generation -> new Known(generation, plain.run(generation)))
          .toList();
    }
  }

  /** Goes on until so many more steps have verified a guess. */
  void run(int steps) {
    for (int left = steps, idle = 0; left > 0; idle++) {
      assertThat(idle).as("steps in a row without a guess").isLessThan(1000);
      long before = drafts().drafted();
      step();
      if (drafts().drafted() > before) {
        left--;
        idle = 0;
      }
    }
  }

  Drafts drafts() {
    return requireNonNull(node.engine.stats().drafts());
  }

  /** The share of all tokens that were the known answer's, as were those before them. */
  double agreement() {
    return (double) agreed / tokens;
  }

  /** Cancels what is under way. */
  BlockCounts blocksAtRest() {
    requests.forEach(request -> request.ticket.release());
    Jobs.drain(node.engine);
    return node.engine.stats().blocks();
  }

  @Override
  public void close() {
    node.close();
  }

  private void step() {
    if (random.nextInt(2 * sequences) == 0) {
      load = 1 + random.nextInt(1 + random.nextInt(sequences));
    }
    if (requests.size() > load && random.nextInt(8) == 0) {
      requests.remove(random.nextInt(requests.size())).ticket.release();
    }
    while (requests.size() < load) {
      requests.add(new Request(known.get(random.nextInt(known.size()))));
    }
    node.engine.work();
    Poison.scratchOf(node.backend);
    node.drafts.clear();
    requests.removeIf(request -> request.heard == request.expected.size());
  }

  private final class Request {
    private final List<Token> expected;
    private final boolean greedy;
    private final Ticket ticket;
    private int heard;
    private boolean parted;

    Request(Known known) {
      Generation first = known.generation();
      expected = known.answer();
      greedy = first.sampling().equals(Sampling.GREEDY);
      Generation again = first.resume(new AttemptId("soak", submitted++), first.tokens());
      ticket = node.engine.submit(new Job.Generate(again, this::hear));
    }

    /** Rounding may tip a close choice, and then the two texts have parted for good. */
    private void hear(GenerationEvent event) {
      if (event instanceof GenerationEvent.Started) {
        return;
      }
      Token token = (Token) event;
      Token usual = expected.get(heard++);
      if (usual.logprobs() != null) {
        compare(requireNonNull(token.logprobs()), usual.logprobs());
      }
      parted |= token.id() != usual.id();
      tokens++;
      agreed += parted ? 0 : 1;
    }

    private void compare(Logprobs found, Logprobs usual) {
      float best = found.top().getFirst().logprob();
      assertThat(best).isFinite();
      if (greedy) {
        assertThat(found.chosen()).isEqualTo(best);
      }
      if (!parted) {
        assertThat(best).isCloseTo(usual.top().getFirst().logprob(), within(TOLERANCE));
      }
    }
  }
}
