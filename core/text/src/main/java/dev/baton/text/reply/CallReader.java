package dev.baton.text.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one tool call's JSON object, a character at a time. It is a call from the moment that it
 * has a name, and from then on its arguments are passed on as they are written. It only follows
 * strings and brackets: arguments that a model got wrong are the client's to judge.
 */
final class CallReader {
  private final int index;
  private final Predicate<String> isTool;
  private final Deltas out;

  /** The key or the value of the object's current member. */
  private final StringBuilder word = new StringBuilder();

  private final StringBuilder unsentArguments = new StringBuilder();
  private String key = "";
  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean inArguments;
  private boolean hasArguments;
  private boolean named;
  private boolean ended;

  CallReader(int index, Predicate<String> isTool, Deltas out) {
    this.index = index;
    this.isTool = isTool;
    this.out = out;
  }

  /** Returns whether the character belongs to the object. If not, the object ended before it. */
  boolean accept(char next) {
    if (depth == 0) {
      depth = next == '{' ? 1 : 0;
      ended = depth == 0 && !Character.isWhitespace(next);
      return !ended;
    }
    if (!inString && next == '<') { // the closing tag, after too few brackets
      endMember();
      end();
      return false;
    }
    if (inString || depth > 1 || ":,}".indexOf(next) < 0) {
      append(next);
    } else if (next == ':') {
      key = string(word).orElse("");
      word.setLength(0);
    } else {
      endMember();
      if (next == '}') {
        end();
      }
    }
    return true;
  }

  boolean isCall() {
    return named;
  }

  boolean hasEnded() {
    return ended;
  }

  /** The model has stopped by itself, so a call without arguments has none. */
  void end() {
    ended = true;
    if (!hasArguments) {
      addArguments("{}");
    }
  }

  private void append(char next) {
    if (!inString && depth == 1 && next == '{' && awaitsArguments()) {
      inArguments = true;
    }
    if (inArguments) {
      addArguments(String.valueOf(next));
    } else {
      word.append(next);
    }
    if (inString) {
      inString = escaped || next != '"';
      escaped = !escaped && next == '\\';
    } else if (next == '"') {
      inString = true;
    } else if (next == '{' || next == '[') {
      depth++;
    } else if (depth > 1 && (next == '}' || next == ']')) {
      inArguments &= --depth > 1;
    }
  }

  private void endMember() {
    if (key.equals("name") && !named) {
      string(word).filter(isTool).ifPresent(this::name);
    } else if (awaitsArguments()) {
      // Models also write them as the API does, in a string.
      String value = string(word).orElse(word.toString()).strip();
      addArguments(value.isEmpty() || value.equals("null") ? "{}" : value);
    }
    key = "";
    word.setLength(0);
  }

  /** Models mix up the two formats' keys. */
  private boolean awaitsArguments() {
    return !hasArguments
        && Stream.of(ToolFormat.values()).anyMatch(format -> format.argumentsKey().equals(key));
  }

  private void name(String name) {
    named = true;
    out.add(new Delta.Call(index, name));
    out.add(new Delta.Arguments(index, unsentArguments.toString()));
  }

  private void addArguments(String text) {
    hasArguments = true;
    if (named) {
      out.add(new Delta.Arguments(index, text));
    } else {
      unsentArguments.append(text);
    }
  }

  private static Optional<String> string(CharSequence json) {
    try {
      return JsonMapper.shared()
          .readTree(json.toString())
          .stringValueOpt()
          .filter(UTF_8.newEncoder()::canEncode);
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }
}
