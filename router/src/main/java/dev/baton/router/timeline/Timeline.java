package dev.baton.router.timeline;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.baton.router.latency.Missed;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One request as the router saw it. Times are milliseconds from its arrival. It holds nothing that
 * the client sent or was sent, except the ids.
 *
 * @param id its {@code x-request-id}, which clients can repeat
 * @param key names this request alone
 * @param answerId the {@code id} in its answer's body; null until that is known
 * @param pool null until its model is known
 * @param status null while it runs; 499 if the client left, and an error event counts as its status
 * @param error the code of the error that it ended with
 * @param cutOff whether a choice has ended at its length limit
 * @param missed which latency limit; null while it runs, and if it is not judged
 * @param omittedAttempts those beyond the most that a timeline keeps
 */
public record Timeline(
    String id,
    String key,
    @Nullable String answerId,
    @Nullable String pool,
    String endpoint,
    Instant startedAt,
    double durationMs,
    @Nullable Integer status,
    @Nullable String error,
    boolean cutOff,
    @Nullable Double tokenizedMs,
    @Nullable Double firstTokenMs,
    @Nullable Missed missed,
    long promptTokens,
    long cachedTokens,
    long generatedTokens,
    List<Leg> attempts,
    int omittedAttempts) {

  Labels labels() {
    return new Labels(id, key, answerId, pool);
  }

  @JsonIgnore
  public boolean isServerError() {
    return status != null && status >= 500;
  }

  /**
   * One attempt at one choice, with the wait for it.
   *
   * @param prefill the lender's id, which in a move is the draining node's
   * @param decode null if the attempt has not been placed
   * @param cause why it failed or was refused, as one of a fixed set of words
   * @param problem the same, for people
   */
  public record Leg(
      int choice,
      @Nullable String prefill,
      @Nullable String decode,
      @Nullable String path,
      @Nullable String transport,
      long transferBytes,
      int tokens,
      Outcome outcome,
      @Nullable String cause,
      @Nullable String problem,
      List<Period> phases) {}

  /** Each begins where the one before ends, except that a transfer begins during the prefill. */
  public record Period(Phase name, double startMs, double endMs) {}

  public enum Outcome {
    RUNNING,
    FINISHED,
    /** By the router: at a stop string, or because the request has ended. */
    STOPPED,
    /** It was yielded by a draining node. */
    MOVED,
    FAILED,
    /** Routing gave it no node. */
    REFUSED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
