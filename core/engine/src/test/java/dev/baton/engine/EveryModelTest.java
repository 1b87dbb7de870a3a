package dev.baton.engine;

import static dev.baton.engine.DraftingNode.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.stage.Placement;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each tiny model answers as one idle node does, wherever its KV has been. */
class EveryModelTest {
  /** Past every window. With its answer it crosses the end of a block. */
  private static final int PROMPT = 4 * BLOCK + 9;

  private static final int ANSWER = 12;

  /** Three such prompts fit in a pool, and their answers do not, whatever the window. */
  private static final int SHORT_PROMPT = 2 * BLOCK - 1;

  private static final int BLOCKS = 10;

  private ModelFolder model;
  private Weights weights;
  private Device device;

  @ParameterizedTest
  @MethodSource("dev.baton.engine.backend.Reference#models")
  void bitForBitOnTheCpu(String name) {
    check(name, DeviceKind.CPU);
  }

  @ParameterizedTest
  @MethodSource("dev.baton.engine.backend.Reference#models")
  @Tag("gpu")
  void bitForBitOnNvidia(String name) {
    assumeTrue(Devices.count(DeviceKind.CUDA) > 0, "needs an NVIDIA GPU");
    check(name, DeviceKind.CUDA);
  }

  private void check(String name, DeviceKind kind) {
    model = ModelFolder.open(Reference.TESTDATA.resolve("models").resolve(name));
    try (Weights mapped = model.mapWeights();
        Device opened = Devices.open(kind, 0)) {
      weights = mapped;
      device = opened;
      try (DraftingNode first = node("0");
          DraftingNode second = node("0");
          DraftingNode staged = node("0,0")) {
        Generation request = request("idle");
        List<Token> idle = first.run(request);

        long before = computed(first);
        assertThat(first.run(request)).isEqualTo(idle);
        assertThat(computed(first) - before).as("after a prefix hit").isEqualTo(PROMPT % BLOCK);

        assertThat(second.pullFrom(first, request("handed off"), RetryContext.NONE))
            .isEqualTo(idle);
        assertThat(drained(first, second)).isEqualTo(idle);
        assertThat(computed(second)).as("after a hand-off and a drain").isZero();

        List<Token> alone = first.run(shortRequest("alone"));
        assertThat(crowded(second)).containsOnly(alone);
        assertThat(staged.run(request)).isEqualTo(idle);
      }
    }
  }

  private static List<Token> drained(DraftingNode from, DraftingNode to) {
    Generation request = request("drained");
    List<GenerationEvent> events = new ArrayList<>();
    Ticket leaving = from.engine.submit(new Job.Generate(request, events::add));
    while (Jobs.tokens(events).size() < 3) {
      from.engine.work();
    }
    leaving.requestYield(Duration.ofHours(1));
    Jobs.drain(from.engine);
    List<Token> answer = new ArrayList<>(Jobs.tokens(events));
    IntStream text =
        IntStream.concat(IntStream.of(request.tokens()), answer.stream().mapToInt(Token::id));
    Generation rest = request.resume(new AttemptId("drained", 1), text.toArray());
    answer.addAll(to.pullFrom(from, rest, new RetryContext(false, request.attempt())));
    return answer;
  }

  /** Three at once, of which one at least is preempted. */
  private static List<List<Token>> crowded(DraftingNode node) {
    List<List<GenerationEvent>> answers =
        IntStream.range(0, 3)
            .mapToObj(i -> Jobs.submit(node.engine, shortRequest("crowd " + i)))
            .toList();
    Jobs.drain(node.engine);
    assertThat(computed(node)).as("after a preemption").isGreaterThan(3 * SHORT_PROMPT);
    return answers.stream().map(Jobs::tokens).toList();
  }

  private DraftingNode node(String devices) {
    List<Placement> stages =
        Split.parse(devices, "").place(Collections.nCopies(2, device), model.config().layers());
    return new DraftingNode(model, weights, "", BLOCKS, stages, 4);
  }

  private static long computed(DraftingNode node) {
    return node.engine.stats().promptTokensComputed();
  }

  private static Generation request(String name) {
    return request(name, PROMPT, ANSWER);
  }

  private static Generation shortRequest(String name) {
    return request(name, SHORT_PROMPT, BLOCK + 5);
  }

  /** The salt keeps equal prompts from sharing blocks. */
  private static Generation request(String name, int length, int answer) {
    int[] prompt = IntStream.range(40, 40 + length).toArray();
    return new Generation(new AttemptId(name, 0), prompt, answer, new int[0], Sampling.GREEDY, 2)
        .salted(name);
  }
}
