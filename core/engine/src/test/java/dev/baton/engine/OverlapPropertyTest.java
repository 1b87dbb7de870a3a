package dev.baton.engine;

import static dev.baton.engine.HashingBackend.group;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.KvGroup;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Overlapping passes change no answer and misuse no block, whatever happens between them. */
class OverlapPropertyTest {
  private static final int STEPS = 4000;
  private static final int[] STOPS = IntStream.range(0, 40).toArray();
  private static final Adjustments PENALTY = new Adjustments(1, 0, 1, Map.of(), 0, 4);

  private final List<Client> clients = new ArrayList<>();

  /** What clients have yet to do. Each happens at a random later step. */
  private final List<Runnable> pending = new ArrayList<>();

  private Random random;
  private LateBackend backend;
  private Engine engine;

  static List<List<KvGroup>> pools() {
    return List.of(
        List.of(group(null, 12)),
        List.of(group(null, 16)),
        List.of(group(null, 24)),
        List.of(group(null, 64)),
        List.of(group(null, 24), group(5, 5)),
        List.of(group(null, 16), group(8, 12), group(2, 9)),
        List.of(group(7, 12)));
  }

  @ParameterizedTest
  @MethodSource("pools")
  void everyAnswerEqualsThatOfAnIdleEngineThatNeverLooksAhead(List<KvGroup> pools) {
    random = new Random(pools.getFirst().blocks());
    backend = new LateBackend(new HashingBackend(pools));
    engine = Jobs.engine(backend, () -> Instant.EPOCH);

    for (int step = 0; step < STEPS; step++) {
      disturb();
      step();
    }
    while (step() || !pending.isEmpty()) {}

    clients.forEach(Client::check);
    assertThat(backend.calls.stream().filter(call -> call.startsWith("follow")))
        .hasSizeGreaterThan(STEPS / 4);
    assertThat(engine.stats().blocks().held() + engine.stats().blocks().quarantined()).isZero();
    assertThat(engine.stats().running()).isZero();
  }

  private void disturb() {
    if (random.nextInt(8) == 0 && engine.stats().waiting() < 3) {
      clients.add(new Client());
    }
    if (!clients.isEmpty() && random.nextInt(10) == 0) {
      Client recent = clients.reversed().get(random.nextInt(Math.min(4, clients.size())));
      if (random.nextBoolean()) {
        recent.leave();
      } else {
        recent.ticket.requestYield(Duration.ofHours(1));
      }
    }
  }

  private boolean step() {
    if (!pending.isEmpty() && random.nextBoolean()) {
      pending.remove(random.nextInt(pending.size())).run();
    }
    return engine.work();
  }

  private Generation randomGeneration() {
    Adjustments rules = random.nextInt(3) == 0 ? PENALTY : Adjustments.NONE;
    return new Generation(
        new AttemptId("client-" + clients.size(), 0),
        Jobs.prompt(random.nextInt(4), 1 + random.nextInt(16)),
        1 + random.nextInt(30),
        STOPS,
        new Sampling(1, 0, 1, random.nextLong(), 0, rules),
        random.nextInt(3) == 0 ? 1 : null);
  }

  /** Follows one answer through its attempts, as a router and a node's pull do. */
  private final class Client {
    final Generation first = randomGeneration();
    final List<Integer> expected = Jobs.reference(first, 48).stream().map(Token::id).toList();
    final List<Integer> answer = new ArrayList<>();
    Ticket ticket;
    boolean left;

    Client() {
      boolean handedOff = expected.size() > 1 && random.nextBoolean();
      Job job =
          handedOff
              ? new Job.Receive(first, this::hear, this::fill)
              : new Job.Generate(first, this::hear);
      ticket = engine.submit(job, new RetryContext(random.nextInt(40) == 0, null));
    }

    void leave() {
      left = true;
      ticket.quarantine();
      pending.add(ticket::release);
    }

    void check() {
      assertThat(answer).isEqualTo(left ? expected.subList(0, answer.size()) : expected);
    }

    private void fill(List<BlockRun> reserved) {
      reserved.forEach(run -> backend.receive(first.tokens(), run));
      answer.add(expected.getFirst());
      pending.add(() -> ticket.resume(expected.getFirst()));
    }

    private void hear(GenerationEvent event) {
      switch (event) {
        case Token token -> answer.add(token.id());
        case GenerationEvent.Yielded _ ->
            pending.add(() -> goOn(new RetryContext(false, first.attempt())));
        case GenerationEvent.Failed failed -> {
          assertThat(failed.cause()).isEqualTo(Failure.DRAINING);
          pending.add(() -> goOn(RetryContext.NONE));
        }
        default -> {}
      }
      if (event.isLast()) {
        pending.add(ticket::release);
      }
    }

    private void goOn(RetryContext retry) {
      int[] soFar =
          IntStream.concat(Arrays.stream(first.tokens()), answer.stream().mapToInt(id -> id))
              .toArray();
      Generation rest = first.resume(first.attempt(), soFar);
      ticket = engine.submit(new Job.Generate(rest, this::hear), retry);
    }
  }
}
