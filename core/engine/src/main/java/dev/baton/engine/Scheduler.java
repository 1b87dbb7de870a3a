package dev.baton.engine;

import dev.baton.engine.backend.Slice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses each batch: a token for every decoding sequence, then chunks of prompts, oldest first.
 *
 * <p>A sequence is in one place. It is <em>waiting</em> for blocks, <em>running</em>,
 * <em>receiving</em> KV from another node, or <em>parked</em> with blocks that must stay as they
 * are. Only running sequences are ever preempted.
 */
final class Scheduler {
  /**
   * The slices that prompts being scored may add to a pass, beyond one each. Every slice costs a
   * softmax on the engine's thread, for which the sequences that decode must wait.
   */
  static final int MAX_EXTRA_SLICES = 16;

  private final EngineLimits limits;
  private final SequencedSet<Sequence> waiting = new LinkedHashSet<>();
  private final SequencedSet<Sequence> running = new LinkedHashSet<>();
  private final Set<Sequence> receiving = new HashSet<>();
  private final Set<Sequence> parked = new HashSet<>();

  Scheduler(EngineLimits limits) {
    this.limits = limits;
  }

  void add(Sequence sequence) {
    waiting.addLast(sequence);
  }

  SequencedMap<Sequence, List<Slice>> nextBatch() {
    makeRoomToDecode();
    List<Sequence> order = new ArrayList<>(running.size());
    running.stream().filter(Sequence::isDecoding).forEach(order::add);
    running.stream().filter(sequence -> !sequence.isDecoding()).forEach(order::add);

    SequencedMap<Sequence, List<Slice>> batch = new LinkedHashMap<>();
    int budget = limits.maxBatchTokens();
    for (Sequence sequence : order) {
      budget -= schedule(sequence, budget, batch);
    }
    while (!waiting.isEmpty() && running.size() + receiving.size() < limits.maxSequences()) {
      Sequence next = waiting.getFirst();
      // A prompt that is admitted only when it can start finds all that those before it cached.
      if ((budget == 0 && !next.awaitsKv()) || !next.claimBlocks()) {
        break;
      }
      waiting.remove(next);
      if (next.awaitsKv()) {
        receiving.add(next);
      } else {
        running.add(next);
        budget -= schedule(next, budget, batch);
      }
    }
    trimExtraSlices(batch);
    return batch;
  }

  void park(Sequence sequence) {
    running.remove(sequence);
    parked.add(sequence);
  }

  void resume(Sequence sequence, int firstToken) {
    if (receiving.remove(sequence)) {
      sequence.received(firstToken);
      running.add(sequence);
    }
  }

  void quarantine(Sequence sequence) {
    if (receiving.remove(sequence)) {
      sequence.table().quarantine();
      parked.add(sequence);
    }
  }

  /** Frees the sequence's blocks, and tells whether it was still here. */
  boolean remove(Sequence sequence) {
    sequence.table().release();
    return waiting.remove(sequence)
        || running.remove(sequence)
        || receiving.remove(sequence)
        || parked.remove(sequence);
  }

  List<Sequence> neverBegunSince(Instant limit) {
    return waiting.stream().filter(sequence -> sequence.neverBegunSince(limit)).toList();
  }

  List<Sequence> all() {
    return Stream.of(waiting, running, receiving, parked).flatMap(Set::stream).toList();
  }

  int waiting() {
    return waiting.size();
  }

  long waitingTokens() {
    return waiting.stream()
        .mapToLong(sequence -> sequence.job().generation().tokens().length)
        .sum();
  }

  int holding() {
    return running.size() + receiving.size() + parked.size();
  }

  /** When the pool runs out, the youngest give way, to be recomputed. So the oldest always ends. */
  private void makeRoomToDecode() {
    for (Sequence sequence : List.copyOf(running)) {
      while (running.contains(sequence) && !sequence.growBlocks()) {
        Sequence youngest = running.removeLast();
        youngest.table().release();
        waiting.addFirst(youngest);
      }
    }
  }

  /** Extra slices take only the places in the batch that no sequence needs, oldest first. */
  private void trimExtraSlices(SequencedMap<Sequence, List<Slice>> batch) {
    int spare = Math.min(MAX_EXTRA_SLICES, limits.maxSequences() - batch.size());
    for (Map.Entry<Sequence, List<Slice>> entry : batch.entrySet()) {
      int extra = Math.min(spare, entry.getValue().size() - 1);
      entry.setValue(entry.getValue().subList(0, 1 + extra));
      spare -= extra;
    }
  }

  private static int schedule(
      Sequence sequence, int budget, SequencedMap<Sequence, List<Slice>> batch) {
    if (budget == 0) {
      return 0;
    }
    List<Slice> slices = sequence.nextSlices(budget, 1 + MAX_EXTRA_SLICES);
    batch.put(sequence, slices);
    return slices.getLast().to() - slices.getFirst().from();
  }
}
