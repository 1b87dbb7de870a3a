package dev.baton.engine;

import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import java.util.List;

/**
 * Takes a pass's outcomes into the sequences, and tells their jobs. The engine's thread uses it.
 */
final class Recorder {
  private final Scheduler scheduler;
  private final TrafficMeter traffic;
  private final Runnable publishStats;
  private long promptTokensComputed;
  private long tokensGenerated;

  /** {@code publishStats} runs before a job hears of its answer's end. */
  Recorder(Scheduler scheduler, TrafficMeter traffic, Runnable publishStats) {
    this.scheduler = scheduler;
    this.traffic = traffic;
    this.publishStats = publishStats;
  }

  long promptTokensComputed() {
    return promptTokensComputed;
  }

  long tokensGenerated() {
    return tokensGenerated;
  }

  /** {@code from} is the first position that the pass computed for it. */
  void record(Sequence sequence, int from, Outcome outcome) {
    if (!scheduler.isUnderWay(sequence)) {
      return; // it ended while the pass was in flight
    }
    if (sequence.isDecoding()) {
      traffic.decoded(from, sequence.origin().limits());
    } else {
      promptTokensComputed += outcome.computed() - from;
      traffic.prompt(from, outcome.computed(), sequence.length(), sequence.origin().limits());
    }
    sequence.written(outcome.computed());
    report(sequence, outcome.scores());
    outcome.picks().forEach(pick -> emit(sequence, pick));
    if (outcome.stuck() != null) {
      scheduler.fail(sequence, Failure.INVALID, outcome.stuck());
    }
  }

  private void report(Sequence sequence, List<Logprobs> scores) {
    if (sequence.endsWithPrompt()) {
      scheduler.remove(sequence);
      publishStats.run();
    }
    if (sequence.endsWithPrompt() || !scores.isEmpty()) {
      sequence.report(scores);
    }
  }

  private void emit(Sequence sequence, OutputProcessor.Pick pick) {
    tokensGenerated++;
    sequence.append(pick.token());
    FinishReason finish = pick.ends() ? FinishReason.STOP : sequence.finish();
    if (sequence.isLent()) {
      scheduler.park(sequence);
    } else if (finish != null) {
      scheduler.remove(sequence);
    }
    if (finish != null) {
      publishStats.run(); // whoever sees the answer end also sees its work counted
    }
    sequence.tell(
        new GenerationEvent.Token(pick.position(), pick.token(), pick.logprobs(), finish));
  }
}
