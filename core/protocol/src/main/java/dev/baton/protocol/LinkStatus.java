package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How KV bytes really travel from a prefill node to a decode node, or why they do not.
 *
 * @param path {@code mapped}, {@code direct} or {@code staged}; null unless the link is open
 * @param transport such as {@code cuda_ipc}, {@code shm} or {@code socket}; null unless it is open
 * @param gbPerSecond the measured rate while bytes were moving
 * @param fallbackReason the cause and the cure, if a faster path was rejected or the link failed
 */
public record LinkStatus(
    String from,
    String to,
    State state,
    @Nullable String path,
    @Nullable String transport,
    double gbPerSecond,
    long bytes,
    @Nullable String fallbackReason,
    List<RejectedPath> rejections,
    long checksumFailures,
    HandoffTail handoffTail) {

  public enum State {
    /** The nodes have just met. */
    NEGOTIATING,
    OPEN,
    /** It has ended or could not be opened, and will be tried again. */
    FAILED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Why the link does not take a path.
   *
   * @param cause one of a fixed set of words
   * @param reason the cause and the cure, for people
   */
  public record RejectedPath(String path, String cause, String reason) {}
}
