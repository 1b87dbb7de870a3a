package dev.baton.engine;

import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Acceptance;
import dev.baton.engine.draft.DraftProgress;
import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.pool.BlockTables;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import dev.baton.protocol.Origin;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job's tokens and blocks. Positions [0, computed) have KV, and [computed, length) await it. */
final class Sequence {
  private final Job job;
  private final Origin origin;
  private final boolean suspect;
  private final int blockSize;
  private final int maxLength;
  private final Instant submitted;
  private final Acceptance acceptance = new Acceptance();
  private final DraftProgress draftProgress = new DraftProgress();
  private final LongGaps longGaps;
  private BlockTables tables;
  private int[] tokens;
  private int length;
  private int computed;

  /** Where its slice in the pass in flight ends. With none it is at most {@link #computed}. */
  private int launched;

  /** Positions [scored, promptLength) await their log-probabilities from this node. */
  private int scored;

  private LogitsProcessor.@Nullable State logitsState;
  private int announcedBlocks;
  private PromptOrder.Rank rank;
  private boolean begun;
  private boolean preempted;
  private boolean decoding;

  Sequence(
      Job job,
      Origin origin,
      boolean suspect,
      BlockTables tables,
      int blockSize,
      int maxModelLength,
      Instant submitted) {
    this.job = job;
    this.origin = origin;
    this.suspect = suspect;
    this.tables = tables;
    this.blockSize = blockSize;
    this.submitted = submitted;
    rank = new PromptOrder.Rank(submitted, 0);
    tokens = job.generation().tokens();
    length = tokens.length;
    maxLength = (int) Math.min(maxModelLength, (long) length + job.generation().maxTokens());
    longGaps = new LongGaps(maxLength - job.generation().promptLength());
    boolean scores = job.generation().promptLogprobs() != null && !(job instanceof Job.Receive);
    scored = scores ? 1 : job.generation().promptLength();
  }

  Job job() {
    return job;
  }

  void tell(GenerationEvent event) {
    job.events().accept(event);
  }

  AttemptId attempt() {
    return job.generation().attempt();
  }

  Origin origin() {
    return origin;
  }

  /** Its place in the {@link PromptOrder}. */
  PromptOrder.Rank rank() {
    return rank;
  }

  void rank(PromptOrder.Rank rank) {
    this.rank = rank;
  }

  LongGaps longGaps() {
    return longGaps;
  }

  /** The tokens of its answer so far, those of earlier attempts too. */
  int generated() {
    return length - job.generation().promptLength();
  }

  Instant submitted() {
    return submitted;
  }

  /** Where this node's work on its prompt goes on: before it starts, after what is cached now. */
  int firstToCompute() {
    return begun ? nextPosition() : claim().position();
  }

  /** The first position that no pass has been chosen for. */
  int nextPosition() {
    return Math.max(computed, launched);
  }

  /** A pass that computes its positions up to {@code to} is in flight. */
  void launched(int to) {
    launched = to;
  }

  /** Whether its next slice is one position, after a token that is sampled or in flight. */
  boolean decodesNext() {
    return decoding || launched >= length;
  }

  /** Whether the pass in flight is its last here, whichever token that picks. */
  boolean endsInFlight() {
    return launched >= length && (isLent() || length + 1 >= maxLength);
  }

  /** Whether the pass in flight completes a block of its prompt that the other could share. */
  boolean isCachingFor(Sequence other) {
    int end = (computed / blockSize + 1) * blockSize;
    return !decoding
        && end <= Math.min(launched, length)
        && end <= other.firstLogits()
        && agrees(other, end);
  }

  boolean isSuspect() {
    return suspect;
  }

  /** Whether another node may be reading its blocks. */
  boolean isLent() {
    return job instanceof Job.Prefill;
  }

  /** The prompt tokens that this node has yet to compute for it, at most. */
  int promptTokensLeft() {
    return decoding || awaitsKv() ? 0 : length - computed;
  }

  /** Its {@link #length} tokens, and then any guesses. */
  int[] tokens() {
    return tokens;
  }

  int length() {
    return length;
  }

  BlockTables tables() {
    return tables;
  }

  Acceptance acceptance() {
    return acceptance;
  }

  DraftProgress draftProgress() {
    return draftProgress;
  }

  /** Whether it has ever held blocks. */
  boolean hasBegun() {
    return begun;
  }

  boolean wasPreempted() {
    return preempted;
  }

  /** Whether it has waited since before {@code limit} without ever having held blocks. */
  boolean neverBegunSince(Instant limit) {
    return !begun && submitted.isBefore(limit);
  }

  /** Whether another node computes its prompt. After a preemption it is recomputed here. */
  boolean awaitsKv() {
    return job instanceof Job.Receive && length == job.generation().tokens().length;
  }

  /** Whether all it lacks is the KV of the token that was just sampled. */
  boolean isDecoding() {
    return decoding;
  }

  boolean canClaimBlocks() {
    return tables.canTake(claim());
  }

  /** Takes the blocks that it needs to begin, cached ones first, or changes nothing. */
  boolean claimBlocks() {
    BlockTables.Claim claim = claim();
    if (!tables.take(claim)) {
      return false;
    }
    computed = claim.position();
    draftProgress.moveTo(computed);
    decoding = false;
    if (!begun) {
      begun = true;
      if (job instanceof Job.Receive receive) {
        receive.reserved().accept(tables.unwritten(length));
      } else {
        tell(new GenerationEvent.Started(computed));
        announceWritten();
      }
    }
    return true;
  }

  /** Whether it starts just where the other has stopped, and may share its blocks. */
  boolean follows(Sequence other) {
    return length == other.length && agrees(other, length) && !isScoring();
  }

  /** Takes over the blocks of a sequence that it {@link #follows}. All it lacks is one step. */
  void inherit(Sequence yielded) {
    tables = yielded.tables;
    computed = yielded.computed;
    draftProgress.moveTo(yielded.draftProgress.prepared());
    begun = true;
    decoding = true;
    tell(new GenerationEvent.Started(computed));
    announceWritten();
  }

  /** Gives up its blocks, to be computed again. */
  void preempt() {
    preempted = true;
    tables.release();
    computed = 0;
    launched = 0;
    decoding = false;
  }

  /** Makes room for its next position. A prompt lacks that only in a windowed group. */
  boolean growBlocks() {
    return tables.grow(nextPosition() + 1);
  }

  /**
   * Its next positions: at most {@code budget} of them, and as many as there are blocks for. If the
   * token there is still in flight, the slice's array lacks it.
   */
  Slice nextSlice(int budget) {
    int from = nextPosition();
    return slice(from, tables.growToward(Math.max(from + 1, Math.min(length, from + budget))));
  }

  /** Makes room for as many guesses as the answer's length and the pool allow, up to so many. */
  DraftRequest draftRequest(int guesses, int drafterGroup) {
    int count = 0;
    while (count < Math.min(guesses, maxLength - length - 1) && tables.grow(length + count + 1)) {
      count++;
    }
    reserve(length + count);
    int[] blocks = tables.entries()[drafterGroup];
    return new DraftRequest(
        tokens, length, count, blocks, job.generation().sampling(), draftProgress);
  }

  /** A slice for its last token, and one for each guess that has been written after it. */
  List<Slice> slicesToVerify(int guesses) {
    return IntStream.range(computed, length + guesses).mapToObj(at -> slice(at, at + 1)).toList();
  }

  /** Whether it is to make no token, and its prompt is computed. */
  boolean endsWithPrompt() {
    return computed == maxLength;
  }

  /** Reports the next log-probabilities of the prompt. */
  void report(List<Logprobs> scores) {
    int from = 0;
    do {
      int to = Math.min(scores.size(), from + GenerationEvent.PromptLogprobs.MAX_ENTRIES);
      FinishReason finish = to == scores.size() && endsWithPrompt() ? FinishReason.LENGTH : null;
      tell(new GenerationEvent.PromptLogprobs(scored + from, scores.subList(from, to), finish));
      from = to;
    } while (from < scores.size());
    scored += scores.size();
  }

  /** The KV of [0, to) is now in the pool. */
  void written(int to) {
    computed = to;
    tables.written(tokens, computed, length);
    announceWritten();
  }

  /** The KV of the whole prompt has come from another node, with the token that follows it. */
  void received(int firstToken) {
    written(length);
    draftProgress.moveTo(length);
    append(firstToken);
  }

  void append(int token) {
    reserve(length + 1);
    tokens[length++] = token;
    decoding = true;
  }

  LogitsProcessor.State logitsState(Function<Generation, LogitsProcessor.State> first) {
    if (logitsState == null) {
      logitsState = first.apply(job.generation());
    }
    return logitsState;
  }

  /** Why the token that was last appended ends the sequence, if it does. */
  @Nullable FinishReason finish() {
    if (stopsAt(tokens[length - 1])) {
      return FinishReason.STOP;
    }
    return length >= maxLength ? FinishReason.LENGTH : null;
  }

  boolean stopsAt(int token) {
    for (int stop : job.generation().stopTokens()) {
      if (token == stop) {
        return true;
      }
    }
    return false;
  }

  /** The job's own array has no room to spare, so it is never written to. */
  private void reserve(int capacity) {
    if (capacity > tokens.length) {
      tokens = Arrays.copyOf(tokens, Math.min(maxLength, 2 * capacity));
    }
  }

  private BlockTables.Claim claim() {
    return awaitsKv()
        ? tables.toReceive(tokens, length)
        : tables.toCompute(tokens, length, firstLogits());
  }

  /** Whether the two have the same KV in positions [0, end). */
  boolean agrees(Sequence other, int end) {
    return end <= Math.min(length, other.length)
        && Arrays.equals(tokens, 0, end, other.tokens, 0, end)
        && Objects.equals(job.generation().cacheSalt(), other.job.generation().cacheSalt());
  }

  private boolean isScoring() {
    return scored < job.generation().promptLength();
  }

  /** The first position whose logits are wanted. They are not cached, so it must be computed. */
  private int firstLogits() {
    return (isScoring() ? scored : length) - 1;
  }

  private Slice slice(int from, int to) {
    boolean draws = to >= length && to < maxLength;
    SamplingParams draw = draws ? SamplingParams.at(to, job.generation().sampling()) : null;
    return new Slice(tokens, from, to, tables.entries(), draw, scoring(from, to));
  }

  /** After a preemption, positions that have been scored are only computed again. */
  private @Nullable Scoring scoring(int from, int to) {
    Integer alternatives = job.generation().promptLogprobs();
    int first = Math.max(from, scored - 1);
    int end = Math.min(to, job.generation().promptLength() - 1);
    return alternatives == null || first >= end ? null : new Scoring(first, end, alternatives);
  }

  /** A partial block has had its last write only when the prompt ends in it. */
  private void announceWritten() {
    int whole = computed == length ? Math.ceilDiv(length, blockSize) : computed / blockSize;
    if (job instanceof Job.Prefill prefill && whole > announcedBlocks && length < maxLength) {
      tables.toLend(announcedBlocks, whole, length).forEach(prefill.written());
      announcedBlocks = whole;
    }
  }
}
