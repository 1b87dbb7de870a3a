package dev.baton.router.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the server-sent events in a worker's bytes. Each buffer starts at index 0, with an event.
 */
public final class Events {
  private static final String DATA = "data:";
  static final String DONE = "[DONE]";

  private static final String NAME = "event:";

  private Events() {}

  /** Where the last whole event ends, or 0 if none ends beyond the bytes already searched. */
  public static int endOfLast(ByteBuf events, int searchedBytes) {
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

  /** The events that have data. */
  public static List<WorkerEvent> in(ByteBuf events) {
    List<WorkerEvent> all = new ArrayList<>();
    for (WorkerEvent event = next(events, 0);
        event != null;
        event = next(events, event.dataEnd())) {
      all.add(event);
    }
    return all;
  }

  /** The first event with data from this line on. */
  public static @Nullable WorkerEvent next(ByteBuf events, int from) {
    String name = "";
    for (int start = from; start < events.writerIndex(); ) {
      int lineBreak = events.indexOf(start, events.writerIndex(), (byte) '\n');
      int end = lineBreak < 0 ? events.writerIndex() : lineBreak;
      if (isField(DATA, events, start, end)) {
        int data = start + DATA.length() + (events.getByte(start + DATA.length()) == ' ' ? 1 : 0);
        return new WorkerEvent(name, events.slice(data, end - data), data);
      }
      if (isField(NAME, events, start, end)) {
        name = events.toString(start, end - start, ISO_8859_1).substring(NAME.length()).strip();
      }
      start = end + 1;
    }
    return null;
  }

  private static boolean isField(String field, ByteBuf events, int start, int end) {
    return end - start > field.length()
        && events.toString(start, field.length(), ISO_8859_1).equals(field);
  }
}
