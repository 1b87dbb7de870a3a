package dev.baton.router.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Writes server-sent events, and finds things in them. Each buffer starts at index 0, with an
 * event.
 */
public final class Events {
  public static final String DATA = "data:";
  public static final String DONE = "[DONE]";

  private static final Pattern ERROR =
      Pattern.compile("\\s*\\{\\s*\"(error\"\\s*:\\s*[{\"]|object\"\\s*:\\s*\"error\")");
  private static final int ERROR_START_BYTES = 32;

  private static final Pattern ONLY_ROLE =
      Pattern.compile(
          "\"delta\":\\s*\\{(%1$s,)*\\s*\"role\":\\s*\"\\w+\"(,%1$s)*}"
              .formatted("\\s*\"\\w+\":\\s*(null|\"\")"));
  private static final int ROLE_START_BYTES = 1024;

  private Events() {}

  /** The event that carries one line of data. */
  public static String of(Object data) {
    return DATA + " " + data + "\n\n";
  }

  /** Where the last whole event ends, or 0 if none ends beyond the bytes already searched. */
  static int endOfLast(ByteBuf events, int searchedBytes) {
    for (int at = events.writerIndex() - 1; at >= Math.max(1, searchedBytes); at--) {
      if (events.getByte(at) == '\n') {
        byte before = events.getByte(at - 1);
        if (before == '\n' || (before == '\r' && at > 1 && events.getByte(at - 2) == '\n')) {
          return at + 1;
        }
      }
    }
    return 0;
  }

  /** A stream's very last event may lack its blank line. */
  static boolean endsWhole(ByteBuf events) {
    int whole = endOfLast(events, 0);
    String rest = events.toString(whole, events.writerIndex() - whole, ISO_8859_1).strip();
    return rest.isEmpty() || rest.endsWith(DONE);
  }

  /**
   * What follows the first {@code data:} that says more than a chat's role, which vLLM sends even
   * ahead of a failed transfer's error. Comments that keep a connection alive have none.
   */
  static Optional<ByteBuf> firstData(ByteBuf events) {
    int end = events.writerIndex();
    for (int start = 0; start < end; ) {
      int lineBreak = events.indexOf(start, end, (byte) '\n');
      int length = (lineBreak < 0 ? end : lineBreak) - start;
      if (length > DATA.length()
          && events.toString(start, DATA.length(), ISO_8859_1).equals(DATA)) {
        ByteBuf data = events.slice(start + DATA.length(), length - DATA.length());
        if (!ONLY_ROLE.matcher(start(data, ROLE_START_BYTES)).find()) {
          return Optional.of(data);
        }
      }
      start += length + 1;
    }
    return Optional.empty();
  }

  /** Whether an event's data is a worker's report of an error. */
  public static boolean isError(CharSequence data) {
    return ERROR.matcher(data).lookingAt();
  }

  static boolean isError(ByteBuf data) {
    return isError(start(data, ERROR_START_BYTES));
  }

  private static String start(ByteBuf data, int bytes) {
    return data.toString(0, Math.min(bytes, data.readableBytes()), ISO_8859_1);
  }
}
