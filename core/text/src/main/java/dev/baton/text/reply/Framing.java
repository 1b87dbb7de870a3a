package dev.baton.text.reply;

import dev.baton.text.reply.Mark.Kind;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes a reasoning format's framing out of the content, such as the headers of Harmony's messages.
 * A thought that starts between two of those goes to the reasoning.
 */
final class Framing implements Consumer<Delta>, MarkScanner.Listener {
  /** One entry for each of {@link ReasoningFormat#ALL}. */
  private static final Map<String, List<Mark>> COMPILED = new ConcurrentHashMap<>();

  /**
   * A very small model answers a tool's result by repeating it, with the tags of Baton's prompt.
   */
  private static final List<Mark> RESULT_TAGS =
      List.of(new Mark(Kind.FRAME, Pattern.compile("<tool_response>\n|\n</tool_response>"), "<\n"));

  private final ReplyFormat format;
  private final Consumer<Delta> out;
  private final MarkScanner scanner = new MarkScanner(this);
  private List<Mark> marks = List.of();
  private boolean inThought;

  Framing(ReplyFormat format, Consumer<Delta> out) {
    this.format = format;
    this.out = out;
    if (!format.reasoning().answerOpening().isEmpty()) {
      expect();
    } else if (format.binding() == ReplyFormat.Binding.GUIDED && !format.json()) {
      marks = RESULT_TAGS;
    }
  }

  /** A format with no {@code answerOpening} frames only an answer that follows a thought. */
  void expect() {
    if (!format.reasoning().framing().isEmpty()) {
      marks = COMPILED.computeIfAbsent(format.reasoning().name(), _ -> compile(format.reasoning()));
    }
  }

  @Override
  public void accept(Delta delta) {
    if (delta instanceof Delta.Content(String text) && !marks.isEmpty()) {
      text.chars().forEach(c -> scanner.accept((char) c));
    } else {
      finish();
      out.accept(delta);
    }
  }

  boolean isInThought() {
    return inThought;
  }

  void finish() {
    String held = scanner.take();
    write(MarkScanner.isHalfAMark(held) ? "" : held);
  }

  @Override
  public List<Mark> expected() {
    return marks;
  }

  @Override
  public void mark(Kind kind, MatchResult match) {
    inThought = kind == Kind.THOUGHT;
  }

  @Override
  public boolean text(char next) {
    if (format.json()) { // from here on a mark is a part of a string
      marks = List.of();
    }
    write(String.valueOf(next));
    return true;
  }

  private void write(String text) {
    out.accept(inThought ? new Delta.Reasoning(text) : new Delta.Content(text));
  }

  private static List<Mark> compile(ReasoningFormat format) {
    boolean hasMessages = !format.bridge().isEmpty();
    return Stream.concat(
            format.framing().stream().map(frame -> Mark.of(Kind.FRAME, frame)),
            hasMessages ? Stream.of(Mark.of(Kind.THOUGHT, format.opening())) : Stream.empty())
        .toList();
  }
}
