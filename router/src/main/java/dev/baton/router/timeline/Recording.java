package dev.baton.router.timeline;

import dev.baton.protocol.LatencyLimits;
import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.router.latency.LatencyJudge;
import dev.baton.router.latency.Missed;
import dev.baton.router.pool.Pool;
import dev.baton.router.request.Endpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Makes one request's {@link Timeline}. Thread-safe: its lock also guards its choices and legs. */
public final class Recording {
  /** A request may have thousands of choices, and the router keeps many timelines. */
  static final int MAX_LEGS = 32;

  /** The status that nginx made customary for a client that left first. */
  private static final int CLIENT_LEFT = 499;

  private final String id;
  private final Endpoint endpoint;
  private final Tally tally;
  private final Instant startedAt = Instant.now();
  private final long arrivalNanos = System.nanoTime();
  private final List<LegRecording> legs = new ArrayList<>();
  private final LatencyJudge judge = new LatencyJudge();
  private @Nullable Pool pool;
  private @Nullable Missed missed;
  private int omittedLegs;
  private @Nullable Double tokenizedMs;
  private @Nullable Double firstTokenMs;
  private long promptTokens;
  private long cachedTokens;
  private long generatedTokens;
  private int status = CLIENT_LEFT;
  private @Nullable String error;

  public Recording(String id, Endpoint endpoint, Tally tally) {
    this.id = id;
    this.endpoint = endpoint;
    this.tally = tally;
  }

  public String id() {
    return id;
  }

  /** The request is held to this pool's limits. */
  public synchronized void routedTo(Pool pool) {
    this.pool = pool;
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
    return new ChoiceRecording(this, index, tally, judge, limits);
  }

  /** Counts a piece of the answer. */
  public synchronized void delivered(Usage usage) {
    if (firstTokenMs == null) {
      long now = now();
      firstTokenMs = millis(now);
      tally.firstToken(now);
    }
    promptTokens += usage.prompt();
    cachedTokens += usage.cached();
    generatedTokens += usage.completion();
    tally.used(usage);
  }

  public synchronized void answered() {
    status = HttpStatus.OK.value();
    missed = judge.verdict();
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
    return timeline(status);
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
        word(endpoint),
        startedAt,
        millis(now()),
        shownStatus,
        error,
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
