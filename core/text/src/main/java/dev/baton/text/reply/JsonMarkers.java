package dev.baton.text.reply;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The markup around a call that is a JSON object: its format's, and what models slip into. */
final class JsonMarkers {
  enum Marker {
    OPENING,
    CLOSING,
    /** Qwen's prompt lists the tools between these, and its smaller models answer in kind. */
    XML,
    FENCE
  }

  /** From within the group of openings, after the format's own. */
  private static final String SPELLINGS =
      "<(?:tool|function)[_ -]?calls? ?>?|<\\|python_tag\\|>)"
          + "|(?<CLOSING></(?:tool|function)[_ -]?calls? ?>?|</think>)"
          + "|(?<XML></?tools>)|(?<FENCE>`{3,8}\\w{0,16})";

  /** One entry for each opening in {@link ToolFormat#ALL}. */
  private static final Map<String, JsonMarkers> COMPILED = new ConcurrentHashMap<>();

  private final String opening;
  private final Pattern any;

  private JsonMarkers(String opening) {
    this.opening = opening;
    String own = opening.isEmpty() ? "" : Pattern.quote(opening) + "|";
    any = Pattern.compile("(?<OPENING>" + own + SPELLINGS, Pattern.CASE_INSENSITIVE);
  }

  static JsonMarkers of(ToolFormat format) {
    return COMPILED.computeIfAbsent(format.opening(), JsonMarkers::new);
  }

  boolean startWith(char first) {
    return first == '<' || first == '`' || opening.indexOf(first) == 0;
  }

  /** Whether the text is a marker, or the start of one. */
  @SuppressWarnings("JdkObsolete") // hitEnd is meant for text that is still arriving
  boolean mayBe(CharSequence text) {
    Matcher matcher = any.matcher(text);
    return matcher.matches() || matcher.hitEnd();
  }

  /** Empty if the text is no whole marker. */
  Optional<Marker> find(String text) {
    Matcher matcher = any.matcher(text);
    return matcher.matches()
        ? Stream.of(Marker.values()).filter(it -> matcher.group(it.name()) != null).findFirst()
        : Optional.empty();
  }
}
