package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.router.answer.Usage;
import dev.baton.router.wire.Events;
import io.netty.buffer.ByteBuf;

/** The last bytes of an answer, which say how it ended and what it used. */
final class Tail {
  /** Holds a usage event and the end of the stream. */
  private static final int SIZE = 1024;

  private final byte[] bytes = new byte[SIZE];
  private int length;

  void add(ByteBuf part) {
    int fresh = Math.min(part.readableBytes(), SIZE);
    int kept = Math.min(length, SIZE - fresh);
    System.arraycopy(bytes, length - kept, bytes, 0, kept);
    part.getBytes(part.writerIndex() - fresh, bytes, kept, fresh);
    length = kept + fresh;
  }

  static boolean isDone(String text) {
    return text.stripTrailing().endsWith(Events.DONE);
  }

  /** Whether the worker has ended its stream with an error event. */
  static boolean hasError(String text) {
    return text.contains("\"error\"")
        && text.lines()
            .anyMatch(line ->
                line.startsWith(Events.DATA)
                    && Events.isError(line.substring(Events.DATA.length())));
  }

  /** A stream has it only if its client asked. */
  static Usage usage(String text) {
    return new Usage(
        last(text, "\"prompt_tokens\":"),
        last(text, "\"cached_tokens\":"),
        last(text, "\"completion_tokens\":"));
  }

  String text() {
    return new String(bytes, 0, length, ISO_8859_1);
  }

  private static int last(String text, String member) {
    int at = text.lastIndexOf(member);
    if (at < 0) {
      return 0;
    }
    long value = 0;
    for (at += member.length(); at < text.length() && value <= Integer.MAX_VALUE; at++) {
      char digit = text.charAt(at);
      if (digit >= '0' && digit <= '9') {
        value = 10 * value + (digit - '0');
      } else if (digit != ' ') {
        break;
      }
    }
    return Math.clamp(value, 0, Integer.MAX_VALUE);
  }
}
