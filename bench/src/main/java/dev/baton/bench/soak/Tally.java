package dev.baton.bench.soak;

import dev.baton.bench.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What the clients have seen. Thread-safe. */
public final class Tally {
  /** Those after the first few are only counted. */
  private static final int MAX_DESCRIBED = 10;

  private final List<String> problems = new ArrayList<>();
  private long streams;
  private long hungUp;
  private long failed;
  private long wrong;
  private long events;
  private Duration longestPause = Duration.ZERO;

  synchronized void record(Answer answer, Answer reference, boolean whole, Duration pause) {
    streams++;
    hungUp += whole ? 0 : 1;
    events += answer.events();
    longestPause = Collections.max(List.of(longestPause, pause));
    if (answer.failure() != null) {
      failed++;
      describe("a stream failed after %d events: %s".formatted(answer.events(), answer.failure()));
    }
    Optional<String> difference =
        whole && answer.failure() == null
            ? answer.differenceFrom(reference)
            : answer.strayFrom(reference);
    if (difference.isPresent()) {
      wrong++;
      describe("an answer is wrong: " + difference.get());
    }
  }

  public synchronized long streams() {
    return streams;
  }

  public synchronized List<String> problems() {
    return List.copyOf(problems);
  }

  synchronized List<Report.Row> rows() {
    return List.of(
        new Report.Row(
            "streams",
            (double) streams,
            "",
            "with %,d events; %,d clients hung up on purpose".formatted(events, hungUp)),
        new Report.Row("failed streams", (double) failed, "", ""),
        new Report.Row("answers unlike their reference", (double) wrong, "", ""),
        new Report.Row("longest pause in a stream", longestPause.toMillis() / 1e3, "s", ""));
  }

  private void describe(String problem) {
    if (problems.size() < MAX_DESCRIBED) {
      problems.add("at %tT %s".formatted(System.currentTimeMillis(), problem));
    }
  }
}
