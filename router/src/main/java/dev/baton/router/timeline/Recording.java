package dev.baton.router.timeline;

import dev.baton.protocol.LatencyLimits;
import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.router.history.History;
import dev.baton.router.history.PoolHistory;
import dev.baton.router.latency.LatencyJudge;
import dev.baton.router.latency.Missed;
import dev.baton.router.pool.Pool;
import dev.baton.router.request.Endpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Makes one request's {@link Timeline}. Thread-safe: its lock also guards its choices and legs. */
public final class Recording {
  /** A request may have thousands of choices, and the router keeps many timelines. */
  static final int MAX_LEGS = 32;

  /** The status that nginx made customary for a client that left first. */
  private static final int CLIENT_LEFT = 499;

  private static final String CLIENT_TOO_SLOW = "client_too_slow";

  private final String id;
  private final String key;
  private final Endpoint endpoint;
  private final Tallies tallies;
  private final History history;
  private final Instant startedAt = Instant.now();
  private final long arrivalNanos = System.nanoTime();
  private final List<LegRecording> legs = new ArrayList<>();
  private final List<ChoiceProgress> choices = new ArrayList<>();
  private final LatencyJudge judge = new LatencyJudge();
  private Tally tally;
  private @Nullable Pool pool;
  private @Nullable PoolHistory figures;
  private @Nullable String answerId;
  private boolean cutOff;
  private @Nullable Missed missed;
  private int omittedLegs;
  private @Nullable Double tokenizedMs;
  private @Nullable Double firstTokenMs;
  private long promptTokens;
  private long cachedTokens;
  private long generatedTokens;
  private int status = CLIENT_LEFT;
  private @Nullable String error;

  public Recording(String id, Endpoint endpoint, Tallies tallies, History history) {
    this.id = id;
    // No client's id has a tilde, so none can pass for a key.
    this.key = id + "~" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    this.history = history;
    this.endpoint = endpoint;
    this.tallies = tallies;
    tally = tallies.of(null);
  }

  public String id() {
    return id;
  }

  /** The request is held to this pool's limits. */
  public synchronized void routedTo(Pool pool) {
    this.pool = pool;
    tally = tallies.of(pool);
    figures = history.of(pool);
  }

  /** Null until the request's model is known. */
  public synchronized @Nullable Pool pool() {
    return pool;
  }

  public synchronized void tokenized() {
    long now = now();
    tokenizedMs = millis(now);
    tally.tokenized(now);
  }

  public synchronized ChoiceRecording choice(int index) {
    LatencyLimits limits = pool == null ? LatencyLimits.DEFAULT : pool.limits();
    ChoiceProgress progress = new ChoiceProgress(now());
    choices.add(progress);
    return new ChoiceRecording(this, index, tally, judge, limits, progress);
  }

  /** Counts a piece of the answer. */
  public synchronized void delivered(Usage usage) {
    if (firstTokenMs == null) {
      long now = now();
      firstTokenMs = millis(now);
      tally.firstToken(now);
      if (figures != null) {
        figures.firstToken(now);
      }
    }
    promptTokens += usage.prompt();
    cachedTokens += usage.cached();
    generatedTokens += usage.completion();
    tally.used(usage);
  }

  public synchronized void answersAs(String answerId) {
    this.answerId = answerId;
  }

  /** A choice has ended at its length limit. */
  public synchronized void cutOff() {
    cutOff = true;
  }

  public synchronized void answered() {
    if (!CLIENT_TOO_SLOW.equals(error)) {
      status = HttpStatus.OK.value();
      missed = judge.verdict();
    }
  }

  /** The router hangs up on a client that is too far behind, even if the answer was whole. */
  public synchronized void hungUp() {
    status = CLIENT_LEFT;
    error = CLIENT_TOO_SLOW;
    missed = null;
  }

  /** Only the code is kept, since a message can quote the request. */
  public synchronized void failed(ApiException reply) {
    status = reply.status().value();
    error = reply.code();
    missed = reply.isClustersFault() ? Missed.ERROR : null;
  }

  /** The request so far. */
  public synchronized Timeline snapshot() {
    return timeline(null);
  }

  /** The whole request. Its choices may hear of the end only later. */
  public synchronized Timeline end() {
    legs.forEach(leg -> leg.end(Timeline.Outcome.STOPPED));
    Timeline timeline = timeline(status);
    if (figures != null && timeline.missed() != null) {
      figures.judged(timeline.missed());
    }
    long now = now();
    tally.ended(timeline, choices.stream().flatMap(one -> one.summary(now).stream()).toList());
    return timeline;
  }

  synchronized Labels labels() {
    return new Labels(id, key, answerId, pool == null ? null : pool.name());
  }

  /** Under its lock. */
  void tokenGap(long nanos) {
    if (figures != null) {
      figures.tokenGap(nanos);
    }
  }

  synchronized void add(LegRecording leg) {
    if (legs.size() < MAX_LEGS) {
      legs.add(leg);
    } else {
      omittedLegs++;
    }
  }

  /** Nanoseconds since the request arrived. */
  long now() {
    return System.nanoTime() - arrivalNanos;
  }

  static double millis(long nanos) {
    return (double) TimeUnit.NANOSECONDS.toMicros(nanos) / 1000;
  }

  static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  private boolean isJudged() {
    return endpoint.generates() && (pool == null || pool.hasLimits());
  }

  private Timeline timeline(@Nullable Integer shownStatus) {
    return new Timeline(
        id,
        key,
        answerId,
        labels().pool(),
        word(endpoint),
        startedAt,
        millis(now()),
        shownStatus,
        error,
        cutOff,
        tokenizedMs,
        firstTokenMs,
        shownStatus != null && isJudged() ? missed : null,
        promptTokens,
        cachedTokens,
        generatedTokens,
        legs.stream().map(LegRecording::snapshot).toList(),
        omittedLegs);
  }
}
