package dev.baton.bench.layouts;

import dev.baton.bench.load.Load;
import dev.baton.bench.load.Mix;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.load.Request;
import dev.baton.bench.plan.CardTime;
import dev.baton.bench.steps.NodeProfile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Traffic that swings from long answers to long prompts and back. Both kinds ask for the same card
 * time a second, or the lighter one would suit every layout and test nothing.
 */
record SwingingLoad(NodeProfile node, double gapMillis) {
  /** Such as questions about documents. */
  private static final Mix.Kind LONG_PROMPTS = new Mix.Kind(1, 0, 4000, 100);

  /** Such as reasoning. */
  private static final Mix.Kind LONG_ANSWERS = new Mix.Kind(1, 0, 200, 1000);

  private static final double SPREAD = 0.5;
  private static final Duration WARM_UP = Duration.ofMinutes(1);

  /** Short for real traffic. A longer one would make a change of roles cost less. */
  private static final Duration PHASE = Duration.ofMinutes(5);

  /** The rate is the mean of the two counted phases. */
  OfferedLoad at(double rate) {
    double prompts = seconds(LONG_PROMPTS);
    double answers = seconds(LONG_ANSWERS);
    double promptRate = 2 * rate * answers / (prompts + answers);
    double answerRate = 2 * rate - promptRate;
    List<Request> requests = new ArrayList<>();
    append(requests, LONG_ANSWERS, answerRate, Duration.ZERO, WARM_UP);
    append(requests, LONG_PROMPTS, promptRate, WARM_UP, PHASE);
    append(requests, LONG_ANSWERS, answerRate, WARM_UP.plus(PHASE), PHASE);
    return new OfferedLoad(new Load(requests), WARM_UP);
  }

  private double seconds(Mix.Kind kind) {
    return CardTime.of(node, kind.inputTokens(), kind.outputTokens(), gapMillis).seconds();
  }

  private static void append(
      List<Request> requests, Mix.Kind kind, double rate, Duration start, Duration length) {
    int count = (int) Math.ceil(rate * length.toSeconds());
    // One more marks the phase's end.
    Load drawn = new Mix(List.of(kind), SPREAD).draw(count + 1, start.toSeconds());
    for (Request one :
        drawn.atRate((double) count / length.toSeconds()).requests().subList(0, count)) {
      Request.Span unshared = new Request.Span(requests.size(), one.inputTokens());
      requests.add(new Request(start.plus(one.at()), List.of(unshared), one.outputTokens()));
    }
  }
}
