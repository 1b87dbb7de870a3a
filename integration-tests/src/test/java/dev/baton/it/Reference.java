package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.soak.Answer;
import dev.baton.bench.soak.Case;
import dev.baton.bench.soak.Reception;
import java.util.Map;

/** One node that does everything alone, for all tests to compare with. */
final class Reference {
  private Reference() {}

  static synchronized Completion of(Map<String, Object> request) {
    return SharedCluster.ONE_NODE.get().complete(request).join();
  }

  static synchronized Case streamed(Map<String, Object> request) {
    Answer answer = SharedCluster.ONE_NODE.get().stream(request).await(Cluster.PATIENCE);
    assertThat(answer.failure()).isNull();
    return new Case(request, answer);
  }

  /** Waits for the end of the stream, which must be the reference's event for event. */
  static void assertSame(Reception stream, Case expected) {
    Answer answer = stream.await(Cluster.PATIENCE);
    assertThat(answer.failure()).isNull();
    assertThat(answer.differenceFrom(expected.reference())).isEmpty();
  }
}
