package dev.baton.model.hub;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The waits between the tries of one request, which are huggingface_hub's. */
final class Backoff {
  private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);

  static final int RETRIES = 5;

  private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
  private static final long LONGEST_IN_FIRST_WAITS = 8;

  /** Twice the window of the hub's rate limits. A longer wait would look like a hang. */
  private static final Duration MAX_ASKED_WAIT = Duration.ofMinutes(10);

  /** As in {@code "resolvers";r=0;t=55}: no request is left for 55 seconds. */
  private static final Pattern SPENT =
      Pattern.compile(";\\s*r\\s*=\\s*0\\s*;\\s*t\\s*=\\s*(\\d{1,12})");

  private static final Pattern SECONDS = Pattern.compile("^\\s*(\\d{1,12})\\s*$");

  /** Lets time pass. */
  interface Sleeper {
    void sleep(Duration time) throws InterruptedException;

    default void pause(Duration time) throws InterruptedIOException {
      try {
        sleep(time);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the download was interrupted");
      }
    }
  }

  private final Sleeper sleeper;
  private final int retries;
  private int used;

  Backoff(Sleeper sleeper, int retries) {
    this.sleeper = sleeper;
    this.retries = retries;
  }

  static boolean isTransient(int status) {
    return status == 408 || status == 429 || status >= 500;
  }

  /** Waits and says true if the request is to be sent again after this answer. */
  boolean retryAfter(HttpURLConnection answer) throws IOException {
    int status = answer.getResponseCode();
    if (!isTransient(status)) {
      return false;
    }
    Optional<Duration> asked = status == 429 ? wait(answer, "RateLimit", SPENT) : Optional.empty();
    return retry(
        answer.getURL().getHost() + " answered HTTP " + status,
        asked.or(() -> wait(answer, "Retry-After", SECONDS)).orElse(ownWait()));
  }

  /** Waits and says true if the request is to be sent again after this failure. */
  boolean retryAfter(IOException failure) throws InterruptedIOException {
    return retry("The hub did not answer (" + failure + ")", ownWait());
  }

  private boolean retry(String cause, Duration wait) throws InterruptedIOException {
    if (used == retries || wait.compareTo(MAX_ASKED_WAIT) > 0) {
      return false;
    }
    used++;
    LOG.warn("{}; retry {} of {} in {} s", cause, used, retries, wait.toSeconds());
    sleeper.pause(wait);
    return true;
  }

  private Duration ownWait() {
    return FIRST_WAIT.multipliedBy(Math.min(1L << used, LONGEST_IN_FIRST_WAITS));
  }

  /** One second more than the header says, since it is rounded. */
  private static Optional<Duration> wait(HttpURLConnection answer, String header, Pattern form) {
    return Optional.ofNullable(answer.getHeaderField(header))
        .map(form::matcher)
        .filter(Matcher::find)
        .map(found -> Duration.ofSeconds(Long.parseLong(found.group(1)) + 1));
  }
}
