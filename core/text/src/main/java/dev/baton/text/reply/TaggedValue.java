package dev.baton.text.reply;

import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * Writes the text between an argument's tags as JSON. It is a string unless it spells a value of
 * another type that the argument may have, and is held back only while that is open.
 */
final class TaggedValue {
  /** No number or literal that a model writes in the place of a string is longer. */
  private static final int MAX_SCALAR_LENGTH = 40;

  private final Set<ValueType> types;
  private final Consumer<String> out;
  private final StringBuilder held = new StringBuilder();
  private final StringBuilder json = new StringBuilder();

  /** What its first character suggests. */
  private @Nullable ValueType looksLike;

  private @Nullable JsonMender container;
  private boolean isString;
  private boolean broken;

  TaggedValue(Set<ValueType> types, Consumer<String> out) {
    this.types = types;
    this.out = out;
  }

  void accept(char next) {
    if (isString) {
      out.accept(escaped(String.valueOf(next)));
    } else if (container != null) {
      stream(container, next);
    } else {
      hold(next);
    }
  }

  /** Returns whether it has written valid JSON. */
  boolean end() {
    if (container != null) {
      return !broken && container.isWhole();
    }
    if (!isString) {
      Optional<String> typed = typed();
      if (typed.isPresent()) {
        out.accept(typed.get());
        return true;
      }
      beginString();
    }
    out.accept("\"");
    return true;
  }

  void cut(String rest) {
    rest.chars().forEach(c -> accept((char) c));
    out.accept(container == null || broken ? held.toString() : container.rest());
  }

  private void hold(char next) {
    held.append(next);
    if (looksLike == null && !Character.isWhitespace(next)) {
      looksLike = ValueType.startedBy(next);
    }
    if (looksLike == null) {
      return;
    }
    boolean isContainer = looksLike == ValueType.OBJECT || looksLike == ValueType.ARRAY;
    if (types.contains(ValueType.STRING)) {
      if (looksLike == ValueType.STRING
          || !types.contains(looksLike)
          || (!isContainer && held.length() > MAX_SCALAR_LENGTH)) {
        beginString();
      }
    } else if (isContainer) {
      container = new JsonMender(json);
      held.setLength(0);
      stream(container, next);
    }
  }

  private void stream(JsonMender mender, char next) {
    if (!broken && !mender.accept(next) && !(mender.isWhole() && Character.isWhitespace(next))) {
      broken = true;
      json.append(mender.rest());
    }
    out.accept(json.append(broken ? next : "").toString());
    json.setLength(0);
  }

  private Optional<String> typed() {
    JsonMender mender = new JsonMender(json);
    boolean fits = held.toString().strip().chars().allMatch(c -> mender.accept((char) c));
    if (fits && !mender.isWhole()) {
      mender.accept(' '); // ends a number or a literal
    }
    return fits && mender.isWhole() ? Optional.of(json.toString()) : Optional.empty();
  }

  private void beginString() {
    isString = true;
    out.accept('"' + escaped(held));
    held.setLength(0);
  }

  private static String escaped(CharSequence text) {
    StringBuilder escaped = new StringBuilder();
    JsonStringEncoder.getInstance().quoteAsString(text, escaped);
    return escaped.toString();
  }
}
