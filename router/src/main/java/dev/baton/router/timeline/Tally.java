package dev.baton.router.timeline;

import dev.baton.router.answer.Usage;
import dev.baton.routing.Attempt;
import java.util.List;

/** Is told of each part of a timeline as it happens, since a request can last many minutes. */
public interface Tally {
  Tally NONE = new Tally() {};

  default void placed(Attempt attempt) {}

  /** For a transfer, {@code nanos} is only the part that the prefill did not hide. */
  default void phaseEnded(Phase phase, long nanos) {}

  default void tokenized(long nanos) {}

  default void firstToken(long nanos) {}

  default void firstTokenOfChoice(long nanos) {}

  /** Between two tokens of a choice, whichever attempts made them. */
  default void tokenGap(long nanos) {}

  default void used(Usage usage) {}

  /** {@code choices} are those that one of Baton's nodes has begun. */
  default void ended(Timeline request, List<ChoiceSummary> choices) {}
}
