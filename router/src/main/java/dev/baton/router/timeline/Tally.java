package dev.baton.router.timeline;

import dev.baton.router.answer.Usage;
import dev.baton.routing.Attempt;

/** Is told of each part of a timeline as it happens, since a request can last many minutes. */
public interface Tally {
  void placed(Attempt attempt);

  /** For a transfer, {@code nanos} is only the part that the prefill did not hide. */
  void phaseEnded(Phase phase, long nanos);

  void tokenized(long nanos);

  void firstToken(long nanos);

  /** Between two tokens of a choice, whichever attempts made them. */
  void tokenGap(long nanos);

  void used(Usage usage);
}
