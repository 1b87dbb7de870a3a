package dev.baton.text.reply;

import dev.baton.text.schema.MemberTags;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Arguments in tags. Text outside a value is passed on as it is, and spoils the call. */
final class TaggedArguments implements ArgumentsReader {
  private final CallMarks marks;
  private final ArgumentTypes types;
  private final Consumer<String> out;

  /** The white space that the format puts before a value. */
  private final String padding;

  private @Nullable TaggedValue value;
  private int paddingRead;
  private boolean begun;
  private boolean broken;
  private boolean ended;

  TaggedArguments(CallMarks marks, MemberTags tags, ArgumentTypes types, Consumer<String> out) {
    this.marks = marks;
    this.types = types;
    this.out = out;
    padding = tags.beforeString().substring(tags.beforeString().stripTrailing().length());
  }

  @Override
  public List<Mark> expected() {
    if (value == null) {
      return marks.inCall();
    }
    return paddingRead < padding.length() ? List.of() : marks.inValue();
  }

  @Override
  public void mark(Mark.Kind kind, MatchResult match) {
    if (value != null) {
      broken |= !value.end();
      value = null;
    } else if (kind == Mark.Kind.TAIL) {
      out.accept(broken ? "" : begun ? "}" : "{}");
      ended = true;
    } else {
      String key = match.group(1).strip();
      out.accept((begun ? ", " : "{") + JsonMapper.shared().writeValueAsString(key) + ": ");
      value = new TaggedValue(typesOf(kind, key), out);
      paddingRead = 0;
      begun = true;
    }
  }

  @Override
  public boolean text(char next) {
    if (value == null) {
      broken |= !Character.isWhitespace(next);
      out.accept(broken ? String.valueOf(next) : "");
    } else if (paddingRead < padding.length()) {
      boolean isPadding = next == padding.charAt(paddingRead);
      paddingRead = isPadding ? paddingRead + 1 : padding.length();
      return isPadding;
    } else {
      value.accept(next);
    }
    return true;
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  @Override
  public boolean isWhole() {
    return !broken;
  }

  @Override
  public void cut(String rest) {
    if (value != null) {
      value.cut(rest);
    }
  }

  private Set<ValueType> typesOf(Mark.Kind kind, String key) {
    return switch (kind) {
      case STRING_KEY -> EnumSet.of(ValueType.STRING);
      case JSON_KEY -> EnumSet.complementOf(EnumSet.of(ValueType.STRING));
      default -> types.of(key);
    };
  }
}
