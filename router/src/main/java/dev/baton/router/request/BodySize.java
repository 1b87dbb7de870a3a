package dev.baton.router.request;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/**
 * How much a body will take to parse and render, found in one pass that builds nothing.
 *
 * @param values in its arrays and objects, and in the JSON of tool calls' arguments. Token ids are
 *     not among them, since they take little more parsed than written.
 * @param depth how many levels it nests
 */
public record BodySize(int bytes, long values, int depth) {
  /** In bytes of text: a value is parsed, copied for a template, and visited by that. */
  private static final int VALUE_WEIGHT = 48;

  /** A template may indent each value by its depth, so it counts again for so many levels. */
  private static final int LEVELS_PER_VALUE = 16;

  private static final byte[] ARGUMENTS = "arguments".getBytes(US_ASCII);

  /** Takes any bytes, and is right for those that are JSON. */
  public static BodySize of(byte[] json) {
    long values = 0;
    int depth = 0;
    int deepest = 0;
    int objects = 0;
    byte last = 0;
    boolean namedArguments = false;
    for (int at = 0; at < json.length; at++) {
      byte next = json[at];
      switch (next) {
        case '"' -> {
          int end = endOfString(json, at + 1);
          values += last == ':' && namedArguments ? marks(json, at + 1, end) : 0;
          namedArguments = last != ':' && maySpellArguments(json, at + 1, end);
          at = end;
        }
        case '{', '[' -> {
          objects += next == '{' ? 1 : 0;
          values += 1 + depth++ / LEVELS_PER_VALUE;
          deepest = Math.max(deepest, depth);
        }
        case '}', ']' -> {
          objects -= next == '}' ? 1 : 0;
          depth = Math.max(0, depth - 1);
        }
        case ',' -> {
          boolean tokenId = objects == 1 && depth > 1 && last >= '0' && last <= '9';
          values += tokenId ? 0 : 1 + depth / LEVELS_PER_VALUE;
        }
        default -> {}
      }
      last = next > ' ' ? next : last;
    }
    return new BodySize(json.length, values, deepest);
  }

  /** The bytes of plain text that would cost as much. */
  public long weight() {
    return bytes + VALUE_WEIGHT * values;
  }

  private static int endOfString(byte[] json, int from) {
    int at = from;
    while (at < json.length && json[at] != '"') {
      at += json[at] == '\\' ? 2 : 1;
    }
    return Math.min(at, json.length);
  }

  private static boolean maySpellArguments(byte[] json, int from, int to) {
    for (int at = from; at < to; at++) {
      if (json[at] == '\\') {
        return true;
      }
    }
    return Arrays.equals(json, from, to, ARGUMENTS, 0, ARGUMENTS.length);
  }

  private static int marks(byte[] json, int from, int to) {
    int marks = 0;
    for (int at = from; at < to; at++) {
      marks += json[at] == ',' || json[at] == '[' || json[at] == '{' ? 1 : 0;
    }
    return marks;
  }
}
