package dev.baton.text.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the members of a JSON object say about a tool call. It is a call from the moment that it is
 * announced, and from then on its arguments are passed on as they come.
 */
final class CallDraft {
  /** Where the object stands, which decides what else it takes to be a call. */
  enum Place {
    /** A name. */
    AFTER_TAG,
    /** A tool's name, and no member that a call lacks. */
    LINE_START,
    /** Those, and arguments. */
    MID_LINE
  }

  private static final Set<String> NAME_KEYS =
      Set.of("name", "function", "tool", "function_name", "tool_name");
  private static final Set<String> LABEL_KEYS = Set.of("type", "id");
  private static final Set<String> ARGUMENTS_KEYS =
      Set.of("arguments", "parameters", "argument", "parameter", "args", "params", "input");

  private final int index;
  private final Place place;
  private final Set<String> tools;
  private final Consumer<Delta> out;
  private final StringBuilder unsent = new StringBuilder();

  /** Members beside the name, which are the arguments if there are no others. */
  private final StringJoiner loose = new StringJoiner(", ", "{", "}");

  private @Nullable String name;
  private boolean hasArguments;
  private boolean argumentsWhole;
  private boolean announced;

  CallDraft(int index, Place place, Set<String> tools, Consumer<Delta> out) {
    this.index = index;
    this.place = place;
    this.tools = tools;
    this.out = out;
  }

  boolean isCall() {
    return announced;
  }

  /** Whether it is a call whose arguments are a valid JSON object. */
  boolean isWhole() {
    return announced && argumentsWhole;
  }

  boolean admits(String key) {
    return announced
        || place == Place.AFTER_TAG
        || NAME_KEYS.contains(key)
        || LABEL_KEYS.contains(key)
        || ARGUMENTS_KEYS.contains(key);
  }

  boolean awaitsArguments(String key) {
    return !hasArguments && ARGUMENTS_KEYS.contains(key);
  }

  /** As in OpenAI's shape, where the call is the value of {@code function}. */
  boolean awaitsName(String key) {
    return name == null && NAME_KEYS.contains(key);
  }

  /** Returns whether the object can still be a call. */
  boolean member(String key, String json) {
    if (awaitsName(key)) {
      name = string(json).filter(this::mayBeCalled).orElse(null);
      announceIf(place == Place.AFTER_TAG || hasArguments);
      return name != null;
    }
    if (!json.equals("\"function\"") && !json.startsWith("\"call_")) {
      loose.add('"' + key + "\": " + json);
    }
    return true;
  }

  void addArguments(CharSequence text, boolean whole) {
    hasArguments = true;
    argumentsWhole = whole;
    unsent.append(text);
    announceIf(true);
  }

  /** Models also write them as the API does, in a string, and have other ways to say none. */
  void addEncodedArguments(String json) {
    String text = string(json).orElse(json).strip();
    if (Set.of("", "null", "[]").contains(text)) {
      addArguments("{}", true);
      return;
    }
    StringBuilder mended = new StringBuilder();
    JsonMender mender = new JsonMender(mended);
    boolean fits = text.startsWith("{") && text.chars().allMatch(c -> mender.accept((char) c));
    boolean whole = fits && mender.isWhole();
    addArguments(whole ? mended : text, whole);
  }

  /** The model has ended the object, so what it has not given does not exist. */
  void close() {
    if (!hasArguments && place != Place.MID_LINE) {
      addArguments(loose.toString(), true);
    }
  }

  /** The answer has ended within the object. */
  void cut() {
    announceIf(place != Place.MID_LINE);
  }

  private boolean mayBeCalled(String tool) {
    return place == Place.AFTER_TAG ? !tool.isEmpty() : tools.contains(tool);
  }

  private void announceIf(boolean certain) {
    if (!announced && certain && name != null) {
      announced = true;
      out.accept(new Delta.Call(index, name));
    }
    if (announced) {
      out.accept(new Delta.Arguments(index, unsent.toString()));
      unsent.setLength(0);
    }
  }

  private static Optional<String> string(String json) {
    try {
      return JsonMapper.shared()
          .readTree(json)
          .stringValueOpt()
          .filter(UTF_8.newEncoder()::canEncode);
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }
}
