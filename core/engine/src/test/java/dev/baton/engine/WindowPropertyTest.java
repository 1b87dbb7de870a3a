package dev.baton.engine;

import static dev.baton.engine.HashingBackend.BLOCK_SIZE;
import static dev.baton.engine.HashingBackend.group;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.KvGroup;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Two nodes with windows and hardly any room end every request, and as an idle node would. */
class WindowPropertyTest {
  private static final int MAX_LENGTH = 80;

  /** What clients have yet to do. Each happens at a random later step. */
  private final List<Runnable> pending = new ArrayList<>();

  private Random random;
  private HashingNode lender;
  private HashingNode node;
  private int givenBack;

  @Test
  void everyRequestEndsRightAndLeavesNoBlockHeld() {
    for (int seed = 0; seed < 150; seed++) {
      play(seed);
    }
    assertThat(givenBack).as("prompts whose shared window left them no room").isPositive();
  }

  private void play(int seed) {
    random = new Random(seed);
    List<KvGroup> groups = groups();
    lender = new HashingNode(groups, 1 + random.nextInt(20), MAX_LENGTH, seed % 2 == 1);
    node = new HashingNode(groups, 6 + random.nextInt(20), MAX_LENGTH, seed % 4 > 1);
    List<Client> clients = new ArrayList<>();
    for (int steps = 0; step() || clients.size() < 20; steps++) {
      assertThat(steps).as("steps of seed %d", seed).isLessThan(20_000);
      if (clients.size() < 20 && random.nextInt(4) == 0) {
        clients.add(new Client());
      }
    }
    for (Client client : clients) {
      assertThat(client.answer)
          .as("seed %d", seed)
          .isEqualTo(Jobs.reference(client.request, MAX_LENGTH));
    }
    assertThat(lender.engine.stats().blocks().held()).isZero();
    assertThat(node.engine.stats().blocks().held()).isZero();
  }

  private List<KvGroup> groups() {
    List<KvGroup> groups = new ArrayList<>();
    if (random.nextBoolean()) {
      groups.add(group(null, random.nextInt(20, 60)));
    }
    for (int count = 1 + random.nextInt(2); count > 0; count--) {
      KvGroup group = group(random.nextInt(2, 20), 0);
      int least = group.blocksHeld(MAX_LENGTH, BLOCK_SIZE);
      groups.add(group.withBlocks(random.nextInt(least, 3 * least)));
    }
    return groups;
  }

  private boolean step() {
    boolean waited = !pending.isEmpty();
    if (waited && random.nextBoolean()) {
      pending.remove(random.nextInt(pending.size())).run();
    }
    boolean lent = lender.engine.work();
    return node.engine.work() || lent || waited || !pending.isEmpty();
  }

  /** Prompts of one seed are prefixes of each other. */
  private final class Client {
    final Generation request =
        Jobs.generation(
            Jobs.prompt(random.nextInt(2), 1 + random.nextInt(60)), 2 + random.nextInt(18));
    final List<Token> answer = new ArrayList<>();
    Ticket own;
    Ticket lent;

    Client() {
      own =
          node.engine.submit(
              random.nextInt(3) == 0
                  ? new Job.Generate(request, this::hear)
                  : new Job.Receive(request, this::hear, runs -> pending.add(() -> borrow(runs))));
    }

    private void borrow(List<BlockRun> reserved) {
      lent =
          lender.engine.submit(
              new Job.Prefill(
                  request,
                  event -> hearLender(event, reserved),
                  run -> node.copy(lender, run, reserved.get(run.group()))));
    }

    private void hearLender(GenerationEvent event, List<BlockRun> reserved) {
      if (event instanceof Token token) {
        answer.add(token);
        pending.add(lent::release);
        pending.add(() -> own.resume(token.id()));
      } else if (event instanceof GenerationEvent.Failed failed) {
        assertThat(failed.cause()).isEqualTo(Failure.PREEMPTED);
        givenBack++;
        pending.add(() -> borrow(reserved));
      }
    }

    private void hear(GenerationEvent event) {
      if (event instanceof Token token) {
        answer.add(token);
      }
    }
  }
}
