package dev.baton.router.splice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import dev.baton.router.error.BodyErrors;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Finds where the members of one JSON object or array lie. Within their values it follows only
 * strings and brackets, so it agrees with any parser on all that is valid, and leaves the rest to
 * the worker.
 */
final class Scanner {
  /** Several times the fields that any engine has, and the most prompts that a batch may have. */
  private static final int MAX_MEMBERS = 65_536;

  private final ByteBuf json;
  private final int end;
  private final int maxDepth;
  private int at;

  Scanner(ByteBuf json, int maxDepth) {
    this.json = json;
    this.at = json.readerIndex();
    this.end = json.writerIndex();
    this.maxDepth = maxDepth;
  }

  List<Members.Member> object() {
    if (end - at >= 3 && json.getUnsignedMedium(at) == 0xEFBBBF) {
      at += 3; // a byte order mark
    }
    if (peek() != '{') {
      throw BodyErrors.notAnObject();
    }
    return sequence(
        '}',
        () -> {
          int start = at;
          expect('"');
          skipString();
          String name = name(start);
          expect(':');
          return value(name, start);
        });
  }

  List<Members.Member> array() {
    peek();
    return sequence(']', () -> value("", at));
  }

  private List<Members.Member> sequence(char close, Supplier<Members.Member> member) {
    at++;
    List<Members.Member> members = new ArrayList<>();
    while (peek() != close) {
      if (!members.isEmpty()) {
        expect(',');
        peek();
      }
      if (members.size() == MAX_MEMBERS) {
        throw invalid("it has over %d members".formatted(MAX_MEMBERS));
      }
      members.add(member.get());
    }
    at++;
    if (peek() != -1) {
      throw invalid("something follows its end");
    }
    return members;
  }

  private Members.Member value(String name, int start) {
    int first = peek();
    int valueStart = at;
    if (first == '"') {
      at++;
      skipString();
    } else if (first == '{' || first == '[') {
      skipContainer();
    } else {
      while (at < end && isLiteral(json.getByte(at))) {
        at++;
      }
    }
    if (at == valueStart) {
      throw invalid("a value is missing");
    }
    return new Members.Member(name, start, valueStart, at);
  }

  private void skipContainer() {
    int depth = 0;
    do {
      at = json.forEachByte(at, end - at, b -> b != '"' && (b | 0x20) != '{' && (b | 0x20) != '}');
      if (at < 0) {
        at = end;
        throw invalid("a bracket is not closed");
      }
      switch (json.getByte(at++)) {
        case '"' -> skipString();
        case '{', '[' -> depth++;
        default -> depth--;
      }
      if (depth >= maxDepth) {
        throw BodyErrors.tooDeep(maxDepth);
      }
    } while (depth > 0);
  }

  /** From just after the opening quote. The search takes eight bytes at a time. */
  private void skipString() {
    int backslashes;
    do {
      int quote = json.indexOf(at, end, (byte) '"');
      if (quote < 0) {
        throw invalid("a string is not closed");
      }
      backslashes = 0;
      while (json.getByte(quote - backslashes - 1) == '\\') {
        backslashes++;
      }
      at = quote + 1;
    } while (backslashes % 2 == 1);
  }

  private String name(int start) {
    String quoted = json.toString(start, at - start, UTF_8);
    try {
      return quoted.indexOf('\\') < 0
          ? quoted.substring(1, quoted.length() - 1)
          : JsonMapper.shared().readValue(quoted, String.class);
    } catch (JacksonException e) {
      throw invalid("a name has a bad escape");
    }
  }

  private void expect(char wanted) {
    if (peek() != wanted) {
      throw invalid("'" + wanted + "' is missing");
    }
    at++;
  }

  /** Moves to the next byte that is not white space. It is -1 at the end. */
  private int peek() {
    for (; at < end; at++) {
      int b = json.getUnsignedByte(at);
      if (b != ' ' && b != '\n' && b != '\r' && b != '\t') {
        return b;
      }
    }
    return -1;
  }

  private static boolean isLiteral(byte b) {
    return b > 0 && (Character.isLetterOrDigit(b) || b == '-' || b == '+' || b == '.');
  }

  private ApiException invalid(String why) {
    return BodyErrors.malformed(" at byte %d: %s.".formatted(at + 1, why));
  }
}
