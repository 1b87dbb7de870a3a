package dev.baton.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Yielded;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Role;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever nodes and clients do, each answer is whole and each claim on a node is given back. */
class RandomHistoryTest {
  private static final String[] NAMES = {"p1", "p2", "d1", "d2", "d3"};
  private static final int MAX_QUEUED = 4;
  private static final int MAX_SEQUENCES = 3;
  private static final Duration WAIT = Duration.ofSeconds(2);

  @Test
  void everyRequestEndsAndTheClusterIsLeftAsItWasFound() {
    for (int seed = 0; seed < 100; seed++) {
      History history = new History(seed);
      assertThatCode(history::run).as("seed %d", seed).doesNotThrowAnyException();
    }
  }

  private static final class History {
    private final SplittableRandom random;
    private final Rig rig;
    private final List<Call> calls = new ArrayList<>();
    private final Set<String> ids = new HashSet<>(List.of(NAMES));

    History(int seed) {
      random = new SplittableRandom(seed);
      rig =
          new Rig(
              new RoutingSettings(any(Disaggregation.values()), MAX_QUEUED, WAIT, WAIT, 4), NAMES);
      mend();
    }

    void run() {
      for (int step = 0; step < 300; step++) {
        switch (random.nextInt(10)) {
          case 0, 1 -> calls.add(rig.submit(new int[1 + random.nextInt(600)]));
          case 2 -> rig.pass(Routing.TICK.multipliedBy(random.nextInt(30)));
          case 3 -> disturb(any(NAMES));
          default ->
              calls.stream()
                  .filter(Call::isRunning)
                  .skip(random.nextInt(3))
                  .findFirst()
                  .ifPresent(this::answer);
        }
      }
      mend();
      for (int round = 0; round < 50; round++) {
        rig.pass(Routing.TICK);
        calls.stream().filter(Call::isRunning).forEach(Call::finish);
      }
      assertThat(calls).extracting(Call::route).doesNotContain("waiting");
      for (String id : ids) {
        CountingGate gate = rig.gate(id);
        assertThat(gate.successes + gate.left).isBetween(gate.entered - gate.faults, gate.entered);
      }
      assertThat(Stream.generate(() -> rig.submit(10)).limit(20).filter(Call::isRunning))
          .hasSize(3 * MAX_SEQUENCES);
    }

    private void answer(Call call) {
      Generation order = call.generation();
      assertThat(Arrays.copyOfRange(order.tokens(), order.promptLength(), order.tokens().length))
          .isEqualTo(IntStream.range(order.promptLength(), order.tokens().length).toArray());
      switch (random.nextInt(10)) {
        case 0 -> call.finish();
        case 1, 2 -> call.fail(any(Failure.values()));
        case 3 -> call.tokens(1).send(new Yielded());
        case 4 -> call.heedLoss();
        case 5 -> {
          call.routed.close();
          calls.remove(call);
        }
        default -> call.tokens(1);
      }
    }

    private void disturb(String name) {
      switch (random.nextInt(7)) {
        case 0 -> rig.kill(name);
        case 1 -> rig.node(name).answers = false;
        case 2 -> rig.change(name, node -> node.state = any(NodeState.values()));
        case 3 -> rig.gate(rig.node(name).id).shut = true;
        case 4 -> {
          String id = name + "-" + ids.size();
          ids.add(id);
          rig.restart(name, id);
        }
        default -> mend();
      }
    }

    private void mend() {
      for (String name : NAMES) {
        FakeNode node = rig.node(name);
        node.answers = true;
        node.state = NodeState.READY;
        node.maxSequences = MAX_SEQUENCES;
        rig.gate(node.id).shut = false;
        if (node.role == Role.DECODE) {
          Stream.of(NAMES)
              .filter(from -> !from.equals(name))
              .forEach(from -> node.openLink(rig.node(from).id, 50));
        }
      }
      rig.poll();
    }

    private <T> T any(T[] values) {
      return values[random.nextInt(values.length)];
    }
  }
}
