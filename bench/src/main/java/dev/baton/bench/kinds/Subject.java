package dev.baton.bench.kinds;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What answers the requests that are timed. */
public interface Subject {
  /** How many alternatives a scored prompt reports, as lm-evaluation-harness asks. */
  int PROMPT_LOGPROBS = 1;

  /** Why it cannot answer this kind, if it cannot. */
  Optional<String> obstacle(RequestKind kind);

  /** Why it cannot compute a prompt of this length, if it cannot. */
  Optional<String> obstacle(int promptTokens);

  /** Runs a request of each kind at once, with seeds from the first up, until all are so long. */
  List<Progress> stream(List<RequestKind> kinds, int answerTokens, long firstSeed)
      throws IOException;

  /** Until a prompt that no cache holds has its first token, and its scores if it is scored. */
  double promptMillis(int tokens, boolean scored) throws IOException;
}
