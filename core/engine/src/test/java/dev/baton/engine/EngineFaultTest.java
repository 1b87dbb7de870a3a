package dev.baton.engine;

import static dev.baton.engine.Jobs.drain;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static dev.baton.engine.Jobs.submit;
import static dev.baton.engine.Jobs.tokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A pass that fails is blamed only on those in it, and a suspect takes nobody with it. */
class EngineFaultTest {
  private static final RetryContext SUSPECT = new RetryContext(true, null);

  private final HashingBackend backend = new HashingBackend(64);
  private final Engine engine = Jobs.engine(backend, () -> Instant.EPOCH);

  @Test
  void suspectsShareNoPassAndTakeTurnsWithTheRest() {
    List<Generation> all =
        IntStream.range(0, 4).mapToObj(i -> generation(prompt(i, 4), 3)).toList();
    List<List<Integer>> passes = new ArrayList<>();
    List<AttemptId> attempts = all.stream().map(Generation::attempt).toList();
    backend.duringPass =
        () ->
            passes.add(
                engine.pass().orElseThrow().attempts().stream().map(attempts::indexOf).toList());

    List<List<GenerationEvent>> answers =
        IntStream.range(0, 4)
            .mapToObj(i -> submit(engine, all.get(i), i < 2 ? SUSPECT : RetryContext.NONE))
            .toList();
    drain(engine);

    assertThat(passes)
        .startsWith(List.of(2, 3), List.of(0), List.of(2, 3), List.of(1), List.of(2, 3));
    assertThat(passes.subList(5, passes.size())).containsOnly(List.of(0), List.of(1));
    for (int i = 0; i < all.size(); i++) {
      assertThat(tokens(answers.get(i))).isEqualTo(Jobs.reference(all.get(i), 64));
    }
  }

  @Test
  void onlyThoseInThePassThatThrewAreBlamed() {
    List<GenerationEvent> bystander = submit(engine, generation(prompt(1, 4), 9));
    List<GenerationEvent> culprit = submit(engine, generation(prompt(2, 4), 9), SUSPECT);
    engine.work();
    backend.duringPass =
        () -> {
          throw new IllegalStateException("illegal address");
        };

    assertThatIllegalStateException().isThrownBy(engine::work);
    engine.stop("it threw");

    assertThat(culprit.getLast()).isEqualTo(new Failed(Failure.ENGINE, "it threw"));
    assertThat(bystander.getLast()).isEqualTo(new Failed(Failure.NODE, "it threw"));
  }
}
