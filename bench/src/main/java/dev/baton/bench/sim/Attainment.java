package dev.baton.bench.sim;

import dev.baton.bench.Samples;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Summary;
import dev.baton.bench.sim.router.Client;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;

/**
 * Tells whether a run passes, as its {@link Summary} would, but as soon as that is certain. A
 * request has missed once its first token is overdue, or once too many of its gaps were long.
 */
final class Attainment {
  /** So many misses are no chance burst. */
  private static final int TELLING_MISSES = 500;

  private final Timeline timeline;
  private final Limits limits;
  private final int requests;
  private int met;
  private int missed;
  private int warmUpArrived;
  private int warmUpMissed;

  Attainment(Timeline timeline, Limits limits, int requests) {
    this.timeline = timeline;
    this.limits = limits;
    this.requests = requests;
  }

  boolean isCertain() {
    return passes() || !Summary.passes(requests - missed, requests);
  }

  /** Whether most of the warm-up has missed, although it began with empty queues. */
  boolean isOverwhelmed() {
    return warmUpMissed >= TELLING_MISSES && 2 * warmUpMissed > warmUpArrived;
  }

  boolean passes() {
    return Summary.passes(met, requests);
  }

  /** For a request that arrives now. */
  Client watch(Arrival arrival, boolean counts) {
    warmUpArrived += counts ? 0 : 1;
    Judge judge = new Judge(arrival.outputTokens() - 1, counts);
    timeline.after((long) (limits.ttftMillis() * 1e6) + 1, judge::firstTokenDue);
    return judge;
  }

  private final class Judge implements Client {
    private final boolean counts;
    private boolean open = true;
    private int longGapsLeft;
    private boolean begun;
    private long lastNanos = timeline.nanos();

    Judge(int gaps, boolean counts) {
      this.counts = counts;
      longGapsLeft = gaps - Samples.rank(Limits.GAP_PERCENTILE, gaps);
    }

    @Override
    public void attempted(Attempt attempt) {}

    @Override
    public void token(GenerationEvent.Token token, int cachedTokens) {
      double millis = (timeline.nanos() - lastNanos) / 1e6;
      lastNanos = timeline.nanos();
      if (begun && millis > limits.gapMillis() && longGapsLeft-- == 0) {
        miss();
      }
      begun = true;
    }

    @Override
    public void finished() {
      met += open && counts ? 1 : 0;
      open = false;
    }

    @Override
    public void refused(Refusal refusal) {
      miss();
    }

    private void firstTokenDue() {
      if (!begun) {
        miss();
      }
    }

    private void miss() {
      missed += open && counts ? 1 : 0;
      warmUpMissed += open && !counts ? 1 : 0;
      open = false;
    }
  }
}
