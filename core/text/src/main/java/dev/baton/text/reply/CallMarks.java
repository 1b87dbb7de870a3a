package dev.baton.text.reply;

import dev.baton.text.reply.Mark.Kind;
import dev.baton.text.schema.MemberTags;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * The marks of a format that encloses a call's name in marks, by where they can come.
 *
 * @param first what opens an answer's first call under a grammar
 * @param inText that and its variants
 * @param afterCall those, what opens a further call, and the tails
 * @param inCall the keys of arguments, and the tails
 */
record CallMarks(
    List<Mark> first,
    List<Mark> inText,
    List<Mark> afterCall,
    List<Mark> inCall,
    List<Mark> inValue) {
  /** One entry for each of {@link ToolFormat#ALL}. */
  private static final Map<String, CallMarks> COMPILED = new ConcurrentHashMap<>();

  static CallMarks of(ToolFormat format) {
    return COMPILED.computeIfAbsent(format.name(), _ -> compile(format));
  }

  /** Whether the text opens a call, or may when more of it has come. */
  @SuppressWarnings("JdkObsolete") // hitEnd is meant for text that is still arriving
  boolean mayOpenCall(CharSequence text) {
    return inText.stream()
        .anyMatch(mark -> {
          Matcher matcher = mark.pattern().matcher(text);
          return matcher.lookingAt() || matcher.hitEnd();
        });
  }

  private static CallMarks compile(ToolFormat format) {
    String head = format.beforeName() + "{name}" + format.afterName();
    List<Mark> first = marks(Kind.HEAD, format.opening() + format.lead() + head);
    List<Mark> inText = join(first, marks(Kind.HEAD, format.variants().toArray(String[]::new)));
    List<Mark> tails =
        marks(Kind.TAIL, (format.afterArguments() + " " + format.closing()).split("\\s|(?=<)"));
    List<Mark> afterCall = join(join(inText, marks(Kind.HEAD, format.separator() + head)), tails);
    MemberTags tags = format.tags();
    return tags == null
        ? new CallMarks(first, inText, afterCall, tails, List.of())
        : new CallMarks(
            first,
            inText,
            afterCall,
            join(keys(tags), tails),
            List.of(Mark.valueEnd(tags.afterValue())));
  }

  private static List<Mark> keys(MemberTags tags) {
    String key = tags.beforeKey() + "{key}";
    return tags.beforeString().equals(tags.beforeJson())
        ? marks(Kind.KEY, key + tags.beforeString())
        : join(
            marks(Kind.STRING_KEY, key + tags.beforeString()),
            marks(Kind.JSON_KEY, key + tags.beforeJson()));
  }

  private static List<Mark> marks(Kind kind, String... spellings) {
    return Stream.of(spellings).filter(it -> !it.isBlank()).map(it -> Mark.of(kind, it)).toList();
  }

  private static List<Mark> join(List<Mark> some, List<Mark> others) {
    return Stream.concat(some.stream(), others.stream()).toList();
  }
}
