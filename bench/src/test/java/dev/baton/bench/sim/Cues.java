package dev.baton.bench.sim;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Moments at which a mishap does most damage, and which a time drawn at random would seldom hit.
 */
final class Cues {
  enum Cue {
    PASS,
    LOAN,
    READ,
    COMMIT,
    MOVE,
    ROLE_CHANGE
  }

  private final Map<Cue, Queue<Consumer<List<String>>>> ambushes = new EnumMap<>(Cue.class);

  /** At the cue's next coming, gives the ambush the ids of the nodes that take part. */
  void await(Cue cue, Consumer<List<String>> ambush) {
    waitingFor(cue).add(ambush);
  }

  void give(Cue cue, String... ids) {
    if (!waitingFor(cue).isEmpty()) {
      waitingFor(cue).remove().accept(List.of(ids));
    }
  }

  void clear() {
    ambushes.clear();
  }

  private Queue<Consumer<List<String>>> waitingFor(Cue cue) {
    return ambushes.computeIfAbsent(cue, _ -> new ArrayDeque<>());
  }
}
