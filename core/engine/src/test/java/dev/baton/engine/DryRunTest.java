package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a node runs before it serves. */
class DryRunTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "3, 2", "4, 2", "64, 2"})
  void itFitsAnyContextAndChangesNoLaterAnswer(int context, int passes) {
    HashingBackend backend = new HashingBackend(16);
    EngineLimits limits =
        new EngineLimits(HashingBackend.VOCABULARY, 1, 1, context, 1, 10, Duration.ofHours(1));
    DryRun.on(backend, limits);
    assertThat(backend.passes).hasSize(passes);

    Generation later = Jobs.generation(Jobs.prompt(1, 20), 12);
    Engine engine = Jobs.engine(backend, () -> Instant.EPOCH);
    List<GenerationEvent> events = Jobs.submit(engine, later);
    Jobs.drain(engine);
    assertThat(Jobs.tokens(events)).isEqualTo(Jobs.reference(later, 64));
  }
}
