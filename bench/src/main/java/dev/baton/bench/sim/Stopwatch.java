package dev.baton.bench.sim;

import dev.baton.bench.sim.router.Client;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;
import dev.baton.routing.cluster.Node;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Times one request of a replay. */
final class Stopwatch implements Client {
  private final Timeline timeline;
  private final int promptTokens;
  private final BiConsumer<Outcome, double[]> onEnd;
  private final DoubleStream.Builder gapsMillis = DoubleStream.builder();
  private final long arrived;
  private int attempts;
  private int tokens;
  private int cachedTokens;
  private String decodeId = "";
  private @Nullable String prefillId;
  private long firstToken;
  private long lastToken;
  private long longestGap;

  Stopwatch(Timeline timeline, int promptTokens, BiConsumer<Outcome, double[]> onEnd) {
    this.timeline = timeline;
    this.promptTokens = promptTokens;
    this.onEnd = onEnd;
    arrived = timeline.nanos();
  }

  @Override
  public void attempted(Attempt attempt) {
    attempts++;
    if (tokens == 0) {
      decodeId = attempt.nodes().decode().id();
      prefillId = attempt.nodes().prefill().map(Node::id).orElse(null);
    }
  }

  @Override
  public void token(GenerationEvent.Token token, int cached) {
    long now = timeline.nanos();
    if (tokens++ == 0) {
      firstToken = now;
      cachedTokens = cached;
    } else {
      longestGap = Math.max(longestGap, now - lastToken);
      gapsMillis.add((now - lastToken) / 1e6);
    }
    lastToken = now;
  }

  @Override
  public void finished() {
    end(Ending.FINISHED);
  }

  @Override
  public void refused(Refusal refusal) {
    end(refusal.kind() == Refusal.Kind.BUSY ? Ending.BUSY : Ending.FAILED);
  }

  private void end(Ending ending) {
    long now = timeline.nanos();
    onEnd.accept(
        new Outcome(
            ending,
            promptTokens,
            cachedTokens,
            tokens,
            Duration.ofNanos((tokens == 0 ? now : firstToken) - arrived),
            Duration.ofNanos(longestGap),
            Duration.ofNanos(now - arrived),
            attempts,
            decodeId,
            prefillId),
        gapsMillis.build().toArray());
  }
}
