package dev.baton.text.reply;

import dev.baton.text.schema.MemberTags;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/** Reads calls whose names stand between marks, such as {@code [TOOL_CALLS]name[ARGS]{}}. */
final class MarkedCallParser implements CallParser, MarkScanner.Listener {
  private final ReplyFormat format;
  private final CallMarks marks;
  private final Consumer<Delta> out;
  private final MarkScanner scanner = new MarkScanner(this);

  /** White space, which is content unless a call follows it. */
  private final StringBuilder space = new StringBuilder();

  private @Nullable ArgumentsReader arguments;
  private int calls;
  private boolean allWhole = true;
  private boolean afterCall;

  /** Whether the rest is content. */
  private boolean verbatim;

  MarkedCallParser(ReplyFormat format, Consumer<Delta> out) {
    this.format = format;
    this.marks = CallMarks.of(format.calls());
    this.out = out;
  }

  @Override
  public void accept(char next) {
    scanner.accept(next);
  }

  @Override
  public List<Mark> expected() {
    if (arguments != null) {
      return arguments.expected();
    }
    if (verbatim || isDone()) {
      return List.of();
    }
    if (afterCall) {
      return marks.afterCall();
    }
    return format.bound() ? marks.first() : marks.inText();
  }

  @Override
  public void mark(Mark.Kind kind, MatchResult match) {
    if (arguments != null) {
      arguments.mark(kind, match);
      endCallIfOver(arguments);
    } else if (kind == Mark.Kind.HEAD) {
      beginCall(match.group(1));
    }
  }

  @Override
  public boolean text(char next) {
    if (arguments != null) {
      boolean taken = arguments.text(next);
      endCallIfOver(arguments);
      return taken;
    }
    if (Character.isWhitespace(next)) {
      space.append(afterCall ? "" : next);
    } else if (!isDone()) {
      write(String.valueOf(next));
      afterCall = false;
      verbatim = format.json();
    }
    return true;
  }

  @Override
  public void finish(boolean whole) {
    String held = scanner.take();
    if (arguments != null) {
      arguments.cut(!whole && MarkScanner.isHalfAMark(held) ? "" : held);
      allWhole = false;
    } else if (MarkScanner.isHalfAMark(held)
        && (!whole || held.startsWith(format.calls().opening()))) {
      allWhole &= !marks.mayOpenCall(held);
    } else if (!afterCall) {
      write(held);
    }
  }

  @Override
  public boolean isDone() {
    return format.oneCall() && calls > 0 && arguments == null;
  }

  @Override
  public boolean hasCalled() {
    return calls > 0 && allWhole && arguments == null;
  }

  private void beginCall(String name) {
    int index = calls++;
    space.setLength(0);
    out.accept(new Delta.Call(index, name));
    Consumer<String> json = text -> out.accept(new Delta.Arguments(index, text));
    MemberTags tags = format.calls().tags();
    ArgumentTypes types = format.tools().getOrDefault(name, ArgumentTypes.UNKNOWN);
    arguments =
        tags == null
            ? new JsonArguments(marks, json)
            : new TaggedArguments(marks, tags, types, json);
  }

  private void endCallIfOver(ArgumentsReader reader) {
    if (reader.hasEnded()) {
      allWhole &= reader.isWhole();
      arguments = null;
      afterCall = true;
    }
  }

  private void write(String text) {
    out.accept(new Delta.Content(space.append(text).toString()));
    space.setLength(0);
  }
}
