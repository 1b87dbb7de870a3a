package dev.baton.text.schema;

import java.util.List;

/** A regular set of strings, with intersection and complement. {@link Terms} makes each once. */
final class Term {
  sealed interface Form {}

  /** The empty string. */
  record Empty() implements Form {}

  /** The empty string, before the first character only. */
  record Start() implements Form {}

  record Chars(CodePoints set) implements Form {}

  record Concat(Term head, Term tail) implements Form {}

  record Repeat(Term body, int least, int most) implements Form {}

  record Or(List<Term> parts) implements Form {}

  record And(List<Term> parts) implements Form {}

  record Not(Term body) implements Form {}

  /** The digits that make a multiple of {@code divisor}, after digits that left the remainder. */
  record Multiple(int divisor, int remainder) implements Form {}

  final Form form;
  final int id;

  /** How deeply a derivative recurses. */
  final int height;

  private final boolean emptyAtStart;
  private final boolean emptyLater;

  Term(Form form, int id) {
    this.form = form;
    this.id = id;
    emptyAtStart = hasEmpty(form, true);
    emptyLater = hasEmpty(form, false);
    height = 1 + heightBelow(form);
  }

  boolean hasEmpty(boolean atStart) {
    return atStart ? emptyAtStart : emptyLater;
  }

  private static boolean hasEmpty(Form form, boolean atStart) {
    return switch (form) {
      case Empty _ -> true;
      case Start _ -> atStart;
      case Chars _ -> false;
      case Concat(Term head, Term tail) -> head.hasEmpty(atStart) && tail.hasEmpty(atStart);
      case Repeat repeat -> repeat.least == 0 || repeat.body.hasEmpty(atStart);
      case Or(List<Term> parts) -> parts.stream().anyMatch(part -> part.hasEmpty(atStart));
      case And(List<Term> parts) -> parts.stream().allMatch(part -> part.hasEmpty(atStart));
      case Not(Term body) -> !body.hasEmpty(atStart);
      case Multiple multiple -> multiple.remainder == 0;
    };
  }

  private static int heightBelow(Form form) {
    return switch (form) {
      case Empty _, Start _, Chars _, Multiple _ -> 0;
      case Concat(Term head, Term tail) ->
          Math.max(head.height, head.emptyAtStart || head.emptyLater ? tail.height : 0);
      case Repeat repeat -> repeat.body.height;
      case Or(List<Term> parts) -> parts.stream().mapToInt(part -> part.height).max().orElse(0);
      case And(List<Term> parts) -> parts.stream().mapToInt(part -> part.height).max().orElse(0);
      case Not(Term body) -> body.height;
    };
  }
}
