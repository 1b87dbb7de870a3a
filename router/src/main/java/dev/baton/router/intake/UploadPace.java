package dev.baton.router.intake;

import dev.baton.router.error.ApiException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;

/**
 * Decides when to give up on a body. It counts checks and reads no clock, so a pause of the
 * router's own is not held against a client.
 */
final class UploadPace {
  /** Between two checks. */
  static final Duration PERIOD = Duration.ofSeconds(2);

  /** To send a body, not counting its wait for room. */
  static final Duration SEND_DEADLINE = Duration.ofSeconds(60);

  /** At less than this, the largest body would miss the deadline anyway. */
  private static final int MIN_BYTES_PER_SECOND = 128 << 10;

  private Duration waited = Duration.ZERO;
  private Duration sending = Duration.ZERO;
  private boolean waiting;

  /** Whether it has been read for all the time since the last check. */
  private boolean wholePeriod;

  private long recentBytes;

  void waits() {
    waiting = true;
  }

  void reads() {
    waiting = false;
    wholePeriod = false;
  }

  void received(int bytes) {
    recentBytes += bytes;
  }

  /** A slow client is left in peace until its room is wanted. */
  Optional<ApiException> check(BooleanSupplier holdsUpOthers, Supplier<ApiException> full) {
    if (waiting) {
      waited = waited.plus(PERIOD);
      return waited.compareTo(Intake.PATIENCE) < 0 ? Optional.empty() : Optional.of(full.get());
    }
    boolean slow = wholePeriod && recentBytes < MIN_BYTES_PER_SECOND * PERIOD.toSeconds();
    wholePeriod = true;
    recentBytes = 0;
    sending = sending.plus(PERIOD);
    if (sending.compareTo(SEND_DEADLINE) >= 0) {
      return timeout("did not arrive within %d s".formatted(SEND_DEADLINE.toSeconds()));
    }
    return slow && holdsUpOthers.getAsBoolean()
        ? timeout(
            "came at under %d KiB/s while other requests waited"
                .formatted(MIN_BYTES_PER_SECOND >> 10))
        : Optional.empty();
  }

  private static Optional<ApiException> timeout(String how) {
    String message = "The body %s. Send the request again.".formatted(how);
    return Optional.of(
        new ApiException(HttpStatus.REQUEST_TIMEOUT, "request_timeout", null, message));
  }
}
