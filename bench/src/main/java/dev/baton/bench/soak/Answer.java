package dev.baton.bench.soak;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a client got of a streamed answer, less what differs from one request to the next.
 *
 * @param choices each choice's events as JSON, by its index
 * @param failure why the stream did not end well; null if it did, or if the client hung up
 */
public record Answer(Map<Integer, List<String>> choices, @Nullable String failure) {
  public int events() {
    return choices.values().stream().mapToInt(List::size).sum();
  }

  /** Names the first event that is not the reference's. One that is missing counts too. */
  public Optional<String> differenceFrom(Answer reference) {
    return strayFrom(reference)
        .or(() ->
            events() == reference.events()
                ? Optional.empty()
                : Optional.of("it has %d of %d events".formatted(events(), reference.events())));
  }

  /** The same for an answer that was cut short, which need only begin as the reference does. */
  public Optional<String> strayFrom(Answer reference) {
    for (Map.Entry<Integer, List<String>> choice : choices.entrySet()) {
      List<String> due = reference.choices.getOrDefault(choice.getKey(), List.of());
      for (int i = 0; i < choice.getValue().size(); i++) {
        String got = choice.getValue().get(i);
        String expected = i < due.size() ? due.get(i) : "nothing";
        if (!got.equals(expected)) {
          return Optional.of(
              "event %d is %s, and the reference has %s".formatted(i, got, expected));
        }
      }
    }
    return Optional.empty();
  }
}
