package dev.baton.engine;

import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.Slice;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When overlapped passes are queued and their tokens told, in microseconds. A pass takes 10 ms. */
class LateQueueingTest {
  private static final long STEP = 10_000;
  private static final Curve FLAT =
      new Curve(List.of(new Curve.Point(1, 10), new Curve.Point(8, 10)));
  private static final StepTimes TIMES =
      new StepTimes(FLAT, FLAT, Curve.line(1, 0), Curve.line(1, 0));

  private final TimedBackend device =
      new TimedBackend(64, batch -> TIMES.pass(Slice.shapeOf(batch)));
  private final Engine engine = Jobs.engine(device, device);
  private final List<Long> told = new ArrayList<>();

  @BeforeEach
  void calibrate() {
    engine.startFrom(TIMES);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 600, 3000})
  void aPassIsQueuedJustBeforeTheLastEndsAndTheDeviceNeverWaits(long launchMicros) {
    device.launch = Duration.ofNanos(1000 * launchMicros);
    engine.submit(new Job.Generate(generation(prompt(1, 20), 20), this::hear));
    Jobs.drain(engine);

    assertThat(device.idleMicros()).isZero();
    assertThat(device.passes.subList(1, 22))
        .allSatisfy(pass -> assertThat(pass.began() - pass.queued()).isEqualTo(750 + launchMicros));
    assertThat(told)
        .isEqualTo(device.passes.stream().skip(2).map(TimedBackend.Span::ended).toList());
  }

  @ParameterizedTest
  @ValueSource(longs = {1, STEP / 2, STEP - 1000})
  void aHandOffsFirstGapIsOneStepWheneverItIsCommitted(long microsIntoPass) {
    Jobs.submit(engine, generation(prompt(1, 3), 20));
    Generation handed = generation(prompt(2, 6), 3);
    Ticket ticket =
        engine.submit(
            new Job.Receive(
                handed, this::hear, runs -> device.receive(handed.tokens(), runs.getFirst())));
    workPast(3 * STEP + microsIntoPass);
    ticket.resume(0, () -> told.add(device.micros));
    Jobs.drain(engine);

    assertThat(told).containsExactly(4 * STEP, 5 * STEP, 6 * STEP);
    assertThat(device.idleMicros()).isZero();
  }

  @Test
  void aPromptThatArrivesDuringAnIdleNodesFirstPassIsInTheSecond() {
    Jobs.submit(engine, generation(prompt(1, 3), 20));
    workPast(STEP / 2);
    engine.submit(new Job.Generate(generation(prompt(2, 3), 2), this::hear));
    Jobs.drain(engine);

    assertThat(told).containsExactly(2 * STEP, 3 * STEP);
  }

  @Test
  void passesThatBeatTheirExpectedTimeAreFollowedSooner() {
    device.passTime = _ -> Duration.ofMillis(5);
    Jobs.submit(engine, generation(prompt(1, 3), 20));
    Jobs.drain(engine);

    assertThat(device.passes.subList(2, 20))
        .allSatisfy(pass -> assertThat(pass.queued()).isLessThan(pass.began()));
  }

  /** The mailbox is read between steps, so a call made at that time takes effect now. */
  private void workPast(long micros) {
    while (device.micros < micros) {
      engine.work();
    }
  }

  private void hear(GenerationEvent event) {
    if (event instanceof GenerationEvent.Token) {
      told.add(device.micros);
    }
  }
}
