package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.soak.Answer;
import dev.baton.bench.soak.Case;
import dev.baton.bench.soak.Reception;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** One node that does everything alone, for all tests to compare with. */
final class Reference {
  private static Cluster single;

  private Reference() {}

  static synchronized Completion of(Map<String, Object> request) {
    return single().complete(request).join();
  }

  static synchronized Case streamed(Map<String, Object> request) {
    Answer answer = single().stream(request).await(Cluster.PATIENCE);
    assertThat(answer.failure()).isNull();
    return new Case(request, answer);
  }

  /** Waits for the end of the stream, which must be the reference's event for event. */
  static void assertSame(Reception stream, Case expected) {
    Answer answer = stream.await(Cluster.PATIENCE);
    assertThat(answer.failure()).isNull();
    assertThat(answer.differenceFrom(expected.reference())).isEmpty();
  }

  private static Cluster single() {
    if (single == null) {
      try {
        single = Cluster.up("--model", Installation.TINY_MODEL, "--prefill=0", "--kv-blocks=256");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(single.supervisor::destroy));
    }
    return single;
  }
}
