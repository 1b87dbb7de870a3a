package dev.baton.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Origin;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.failover.Verdict;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The loop's rules for relayed answers and for silence. The simulation's seeds test the rest. */
class AttemptLoopTest implements AttemptLoop.Transport, AttemptLoop.Listener {
  private final Rig rig = new Rig(Disaggregation.NEVER, "d1", "d2");
  private final List<Attempt> attempts = new ArrayList<>();
  private final List<Consumer<GenerationEvent>> streams = new ArrayList<>();
  private final List<String> heard = new ArrayList<>();

  @Test
  void aRelayedAttemptIsRepeatedOnlyUntilItsAnswerBegins() {
    start(null);
    streams.getFirst().accept(AttemptLoop.ENDED_EARLY);
    streams.getFirst().accept(AttemptLoop.ENDED_EARLY);
    assertThat(attempts.getLast().relay()).isTrue();
    streams.getLast().accept(AttemptLoop.ENDED_EARLY);

    assertThat(heard)
        .containsExactly(
            "send d1", "wake d1", "hang up", "send d2", "wake d2", "hang up", "UNAVAILABLE");
  }

  @Test
  void aSilentAttemptIsGivenUpUnlessItsClientIsBehind() {
    start(null);
    attempts.getFirst().pause(true);
    idle(Evacuator.EVENT_DEADLINE);
    attempts.getFirst().pause(false);
    idle(Evacuator.EVENT_DEADLINE.minusSeconds(1));
    assertThat(heard).containsExactly("send d1");

    idle(Duration.ofSeconds(1));

    assertThat(heard).endsWith("hang up", "send d2");
    assertThat(attempts.getFirst().relay()).isFalse();
  }

  @Test
  void aStreamOutlivesItsWorkersPortForAsLongAsItFlows() {
    start(null);
    attempts.getFirst().relay();
    rig.kill("d1");
    for (int part = 0; part < 3; part++) {
      rig.pass(Cluster.SILENCE_LIMIT.minusSeconds(1));
      attempts.getFirst().relay();
    }
    assertThat(heard).containsExactly("send d1");

    rig.pass(Cluster.SILENCE_LIMIT);

    assertThat(heard).endsWith("hang up", "UNAVAILABLE");
  }

  @Test
  void aPinnedRequestGoesToItsWorkerOrNowhere() {
    start(rig.node("d2").url);
    rig.kill("d2");
    rig.pass(Duration.ofSeconds(31));

    assertThat(heard).containsExactly("send d2", "wake d2", "hang up", "UNAVAILABLE");
  }

  private void start(@Nullable URI pinnedTo) {
    RoutedRequest request =
        rig.routing.openRelayed(PromptHashes.NONE, 10, pinnedTo, new Origin("a", 0));
    new AttemptLoop(request, Runnable::run, this, this).start();
  }

  private void idle(Duration time) {
    rig.skip(time.minus(Routing.TICK));
    rig.pass(Routing.TICK);
  }

  @Override
  public Runnable send(Attempt attempt, Consumer<GenerationEvent> events) {
    attempts.add(attempt);
    streams.add(events);
    heard.add("send " + attempt.nodes().decode().id());
    return () -> heard.add("hang up");
  }

  @Override
  public void wake(Node node) {
    heard.add("wake " + node.id());
  }

  @Override
  public void placed(Attempt attempt) {}

  @Override
  public void judged(Attempt attempt, GenerationEvent event, Verdict verdict) {}

  @Override
  public void refused(Refusal refusal) {
    heard.add(refusal.kind().name());
  }
}
