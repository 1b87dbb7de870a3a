package dev.baton.engine;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.EngineCounts;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Share;
import dev.baton.protocol.grammar.Grammar;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each batch: a token for every decoding sequence, then chunks of prompts in their {@link
 * PromptOrder}, as far as the {@link StepBudget} goes.
 *
 * <p>A sequence is in one place. It is <em>waiting</em> for blocks, <em>running</em>,
 * <em>receiving</em> KV from another node, <em>parked</em> with blocks that must stay as they are,
 * <em>yielded</em>, or <em>lingering</em>: it has ended, but a pass in flight still uses its
 * blocks. Only running sequences are ever preempted, and of those none that lends.
 *
 * <p>Requests take places by their {@link FairShare}. One that has too many gives a sequence back
 * to its router, which goes on with it when and where there is room.
 *
 * <p>While there are suspects, every other pass belongs to one of them alone, in turn.
 */
final class Scheduler {

  private final EngineLimits limits;
  private final GapPolicy gapPolicy;
  private final PromptOrder order;
  private final SequencedSet<Sequence> waiting = new LinkedHashSet<>();
  private final SequencedSet<Sequence> running = new LinkedHashSet<>();
  private final Set<Sequence> receiving = new LinkedHashSet<>();
  private final Set<Sequence> parked = new LinkedHashSet<>();
  private final Yields yielded = new Yields();
  private final List<Sequence> lingering = new ArrayList<>();
  private final FairShare fairShare = new FairShare();
  private Set<Sequence> inFlight = Set.of();

  /** It was given back while receiving, and keeps its blocks until no read can write to them. */
  private @Nullable Sequence recalled;

  /** Those of the running that share no pass. The first is next. */
  private final SequencedSet<Sequence> suspects = new LinkedHashSet<>();

  private boolean suspectsTurn;
  private long promptTokens;
  private long cachedPromptTokens;
  private long preemptions;

  Scheduler(EngineLimits limits, GapPolicy gapPolicy, PromptOrder order) {
    this.gapPolicy = gapPolicy;
    this.order = order;
    this.limits = limits;
  }

  void add(Sequence sequence) {
    order.rankArrival(sequence, running);
    waiting.addLast(sequence);
    fairShare.add(sequence);
  }

  ScheduledBatch nextBatch() {
    makeRoomToDecode();
    makeRoomToShare();
    ScheduledBatch batch = new ScheduledBatch();
    if (!suspectsTurn || suspects.isEmpty()) {
      scheduleShared(batch);
    }
    suspectsTurn = !batch.isEmpty();
    if (batch.isEmpty() && !suspects.isEmpty()) {
      Sequence alone = suspects.getFirst();
      suspects.addLast(alone);
      batch.put(alone, List.of(alone.nextSlice(limits.maxBatchTokens())));
    }

    return batch;
  }

  /**
   * The batch that can follow the one in flight, whatever that picks. It is empty if that pass must
   * end first, because a sequence has to give up its blocks or to run alone.
   */
  ScheduledBatch nextBatchAhead() {
    ScheduledBatch batch = new ScheduledBatch();
    if (suspects.isEmpty()
        && running.stream().allMatch(one -> one.endsInFlight() || one.growBlocks())
        && victim().isEmpty()) {
      scheduleShared(batch);
      suspectsTurn = true;
    }
    return batch;
  }

  /** Any earlier pass has finished, and this one, which may be empty, is in flight. */
  void launched(ScheduledBatch batch) {
    lingering.forEach(sequence -> sequence.tables().release());
    lingering.clear();
    inFlight = batch.sequences();
    inFlight.forEach(sequence -> sequence.launched(batch.slicesOf(sequence).getLast().to()));
  }

  void park(Sequence sequence) {
    stopRunning(sequence);
    fairShare.remove(sequence);
    parked.add(sequence);
  }

  /** Reserves blocks and a place ahead of all that wait, or changes nothing. */
  boolean tryReceive(Sequence sequence) {
    boolean fits = hasPlace() && hasHeapFor(sequence) && sequence.claimBlocks();
    if (fits) {
      fairShare.add(sequence);
      receiving.add(sequence);
    }
    return fits;
  }

  void resume(Sequence sequence, int firstToken) {
    if (receiving.remove(sequence)) {
      sequence.received(firstToken);
      run(sequence);
    }
  }

  /** Yields a sequence that is decoding and has a block for its next step, or changes nothing. */
  boolean tryYield(Sequence sequence, Instant expiry) {
    boolean ready = running.contains(sequence) && sequence.isDecoding() && sequence.growBlocks();
    if (ready) {
      stopRunning(sequence);
      fairShare.remove(sequence);
      yielded.keep(sequence, expiry);
    }
    return ready;
  }

  /** Runs the heir on the blocks that the attempt has yielded, if they are still here. */
  boolean adopt(AttemptId attempt, Sequence heir) {
    Optional<Sequence> found = yielded.take(attempt, heir);
    if (found.isPresent()) {
      fairShare.add(heir);
      run(heir);
      heir.inherit(found.get());
    }
    return found.isPresent();
  }

  void expireYields(Instant now) {
    yielded.expire(now);
  }

  void quarantine(Sequence sequence) {
    if (receiving.remove(sequence)) {
      fairShare.remove(sequence);
      sequence.tables().quarantine();
      parked.add(sequence);
    }
  }

  /** Frees the sequence's blocks once no pass uses them, unless it has yielded them. */
  void remove(Sequence sequence) {
    fairShare.remove(sequence);
    if (sequence.equals(recalled)) {
      recalled = null;
    }
    if (inFlight.contains(sequence) && stopRunning(sequence)) {
      lingering.add(sequence);
    } else if (waiting.remove(sequence)
        || stopRunning(sequence)
        || receiving.remove(sequence)
        || parked.remove(sequence)) {
      sequence.tables().release();
    }
  }

  /** Removes the sequence, and then tells its job why. */
  void fail(Sequence sequence, Failure cause, String message) {
    remove(sequence);
    sequence.tell(new GenerationEvent.Failed(cause, message));
  }

  boolean isWaiting(Sequence sequence) {
    return waiting.contains(sequence);
  }

  boolean isUnderWay(Sequence sequence) {
    return running.contains(sequence) || receiving.contains(sequence);
  }

  List<Sequence> neverBegunSince(Instant limit) {
    return waiting.isEmpty()
        ? List.of()
        : waiting.stream().filter(sequence -> sequence.neverBegunSince(limit)).toList();
  }

  List<Sequence> all() {
    return Stream.of(waiting, running, receiving, parked).flatMap(Set::stream).toList();
  }

  int waiting() {
    return waiting.size();
  }

  long waitingTokens() {
    return waiting.stream().mapToLong(sequence -> sequence.job().generation().size()).sum();
  }

  long promptTokensLeft() {
    return promptTokensLeft(waiting) + promptTokensLeft(running);
  }

  private static long promptTokensLeft(Set<Sequence> sequences) {
    long tokens = 0;
    for (Sequence sequence : sequences) {
      tokens += sequence.promptTokensLeft();
    }
    return tokens;
  }

  List<Share> shares() {
    return fairShare.shares();
  }

  EngineCounts counts() {
    return new EngineCounts(running.size(), promptTokens, cachedPromptTokens, preemptions);
  }

  int holding() {
    return placesTaken() + parked.size() + lingering.size();
  }

  private int placesTaken() {
    return running.size() + receiving.size() + yielded.size();
  }

  /** Those that receive have done least, and count as the youngest. */
  private List<Sequence> placed() {
    return Stream.concat(running.stream(), receiving.stream()).toList();
  }

  private void run(Sequence sequence) {
    running.add(sequence);
    if (sequence.isSuspect()) {
      suspects.add(sequence);
    }
  }

  private boolean stopRunning(Sequence sequence) {
    suspects.remove(sequence);
    return running.remove(sequence);
  }

  private void scheduleShared(ScheduledBatch batch) {
    List<Sequence> prompts = new ArrayList<>();
    for (Sequence sequence : running) {
      if (sequence.isSuspect() || sequence.endsInFlight()) {
        continue;
      }
      if (sequence.decodesNext()) {
        batch.put(sequence, List.of(sequence.nextSlice(1)));
      } else {
        order.rank(sequence);
        prompts.add(sequence);
      }
    }
    prompts.sort(order);
    StepBudget budget =
        new StepBudget(
            batch, limits.maxBatchTokens(), gapPolicy, new PromptBacklog(prompts, waiting, order));
    for (Sequence prompt : prompts) {
      admit(budget, prompt);
      budget.schedule(prompt);
    }
    admit(budget, null);
    budget.close();
  }

  /** Starts those that wait, as far as they come before {@code rival} and there is room. */
  private void admit(StepBudget budget, @Nullable Sequence rival) {
    while (!waiting.isEmpty() && hasPlace()) {
      Sequence next = nextToStart();
      // A prompt that is admitted only when it can start finds all that those before it cached.
      if ((rival != null && order.compare(next, rival) >= 0)
          || !(budget.hasRoom() || next.awaitsKv())
          || awaitsPrefix(next)
          || !hasHeapFor(next)
          || !next.claimBlocks()) {
        break;
      }
      start(next);
      if (!next.awaitsKv() && !next.isSuspect()) {
        budget.schedule(next);
      }
    }
  }

  /** Whether it would compute again what the pass in flight is about to cache. */
  private boolean awaitsPrefix(Sequence next) {
    return !next.awaitsKv() && inFlight.stream().anyMatch(one -> one.isCachingFor(next));
  }

  private Sequence nextToStart() {
    return fairShare.next(waiting, this::placed, order);
  }

  private void start(Sequence sequence) {
    waiting.remove(sequence);
    fairShare.started(sequence);
    if (sequence.awaitsKv()) {
      receiving.add(sequence);
    } else {
      run(sequence);
      if (!sequence.wasPreempted()) {
        promptTokens += sequence.length();
        cachedPromptTokens += sequence.firstToCompute();
      }
    }
  }

  private void makeRoomToShare() {
    for (Optional<Sequence> victim = victim(); victim.isPresent(); victim = victim()) {
      Sequence next = nextToStart();
      giveBack(victim.get());
      if (hasPlace() && hasHeapFor(next) && next.claimBlocks()) {
        start(next);
      }
    }
  }

  /** The sequence that must make way for the next to start, if that lacks room. */
  private Optional<Sequence> victim() {
    if (waiting.isEmpty() || fairShare.shares().isEmpty()) {
      return Optional.empty();
    }
    Sequence next = nextToStart();
    return FairShare.victimFor(next, placed())
        .filter(_ -> !hasPlace() || (recalled == null && !next.canClaimBlocks()));
  }

  /** Each sequence needs a token of every pass, too. */
  private boolean hasPlace() {
    return placesTaken() < Math.min(limits.maxSequences(), limits.maxBatchTokens());
  }

  /** A sequence holds its grammar to its end, so those under way are bounded as those that wait. */
  private boolean hasHeapFor(Sequence next) {
    long words = grammarWords(next);
    return words == 0
        || words + placed().stream().mapToLong(Scheduler::grammarWords).sum()
            <= limits.maxWaitingTokens();
  }

  private static long grammarWords(Sequence sequence) {
    Grammar grammar = sequence.job().generation().grammar();
    return grammar == null ? 0 : grammar.size();
  }

  private void giveBack(Sequence sequence) {
    preemptions++;
    if (receiving.contains(sequence)) {
      quarantine(sequence);
      recalled = sequence;
    } else {
      remove(sequence);
    }
    sequence.tell(new GenerationEvent.Failed(Failure.PREEMPTED, "it made way for another request"));
  }

  /**
   * When a pool runs out, the youngest of the largest request gives way, to be recomputed. So the
   * oldest always ends.
   *
   * <p>A prompt trades the blocks that its window passes for new ones, so it lacks room only if
   * another sequence shares those. If all that run then lend, the youngest is given back, since
   * what it has lent cannot be recomputed in place.
   */
  private void makeRoomToDecode() {
    for (Sequence sequence : List.copyOf(running)) {
      while (running.contains(sequence) && !sequence.growBlocks()) {
        FairShare.youngestOfLargest(running)
            .ifPresentOrElse(this::preempt, () -> giveBack(running.getLast()));
      }
    }
  }

  private void preempt(Sequence sequence) {
    preemptions++;
    stopRunning(sequence);
    sequence.preempt();
    order.rank(sequence);
    waiting.addFirst(sequence);
  }
}
