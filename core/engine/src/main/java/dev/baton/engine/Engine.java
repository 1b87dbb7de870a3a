package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.agent.Agent;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.grammar.GrammarException;
import dev.baton.engine.pool.BlockPool;
import dev.baton.engine.pool.BlockTable;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.Executor;

/**
 * Continuous batching over one back end. The thread behind {@code mailbox} owns all its state and
 * calls {@link #work}; any thread may call the other public methods.
 */
public final class Engine implements Agent {
  private final Backend backend;
  private final EngineLimits limits;
  private final Executor mailbox;
  private final InstantSource clock;
  private final BlockPool pool;
  private final Scheduler scheduler;
  private final Validity validity;
  private final Readout readout;
  private long promptTokensComputed;
  private long tokensGenerated;
  private volatile EngineStats stats;
  private volatile Instant lastPassEnded = Instant.EPOCH;

  /** Over tokens that have no text, so that no answer can follow a grammar. */
  public Engine(Backend backend, EngineLimits limits, Executor mailbox, InstantSource clock) {
    this(backend, Vocabulary.EMPTY, limits, mailbox, clock);
  }

  public Engine(
      Backend backend,
      Vocabulary vocabulary,
      EngineLimits limits,
      Executor mailbox,
      InstantSource clock) {
    if (backend.layout().blocksFor(limits.maxModelLength()) > backend.layout().blocks()) {
      throw new IllegalArgumentException(
          "--max-model-len %d needs %d KV blocks and the pool has %d; lower it or raise --kv-blocks"
              .formatted(
                  limits.maxModelLength(),
                  backend.layout().blocksFor(limits.maxModelLength()),
                  backend.layout().blocks()));
    }
    this.backend = backend;
    this.limits = limits;
    this.mailbox = mailbox;
    this.clock = clock;
    pool = new BlockPool(backend.layout().blocks());
    scheduler = new Scheduler(limits);
    validity = new Validity(limits);
    readout = new Readout(backend, vocabulary, limits.vocabSize());
    stats = new EngineStats(0, 0, pool.counts(), 0, 0);
  }

  /** Queues the job. A refusal, too, comes as an event. */
  public Ticket submit(Job job) {
    int blockSize = layout().blockSize();
    BlockTable table =
        new BlockTable(pool, blockSize, BlockHash.root(job.generation().cacheSalt()));
    Sequence sequence =
        new Sequence(job, table, blockSize, limits.maxModelLength(), clock.instant());
    mailbox.execute(() -> admit(sequence));
    return new Ticket() {
      @Override
      public void release() {
        mailbox.execute(() -> scheduler.remove(sequence));
      }

      @Override
      public void resume(int firstToken) {
        mailbox.execute(() -> Engine.this.resume(sequence, firstToken));
      }

      @Override
      public void quarantine() {
        mailbox.execute(() -> scheduler.quarantine(sequence));
      }
    };
  }

  public KvLayout layout() {
    return backend.layout();
  }

  public EngineLimits limits() {
    return limits;
  }

  /** For a job's consumers, this is the pass whose results they are being told. */
  public Instant lastPassEnded() {
    return lastPassEnded;
  }

  public EngineStats stats() {
    return stats;
  }

  @Override
  public boolean work() {
    for (Sequence late : scheduler.neverBegunSince(clock.instant().minus(limits.maxWait()))) {
      fail(late, Failure.BUSY, "no room came free in %d s".formatted(limits.maxWait().toSeconds()));
    }
    SequencedMap<Sequence, List<Slice>> batch = scheduler.nextBatch();
    publishStats();
    if (batch.isEmpty()) {
      return false;
    }
    int[] sampled = backend.run(batch.values().stream().flatMap(List::stream).toList());
    lastPassEnded = clock.instant();
    record(batch, sampled);
    return true;
  }

  /** Frees no block: a read may still be aimed at one, and nothing will be scheduled again. */
  @Override
  public void stop(String reason) {
    for (Sequence sequence : scheduler.all()) {
      sequence.job().events().accept(new GenerationEvent.Failed(Failure.NODE, reason));
    }
  }

  private void admit(Sequence sequence) {
    Generation generation = sequence.job().generation();
    Optional<String> objection = validity.objection(generation);
    if (objection.isPresent()) {
      fail(sequence, Failure.INVALID, objection.get());
    } else if (scheduler.waiting() + scheduler.holding() >= limits.maxJobs()) {
      fail(sequence, Failure.BUSY, "the node already has %d requests".formatted(limits.maxJobs()));
    } else if (scheduler.waitingTokens() + generation.tokens().length > limits.maxWaitingTokens()) {
      fail(sequence, Failure.BUSY, "too many prompt tokens are waiting on the node");
    } else {
      scheduler.add(sequence);
    }
  }

  private void resume(Sequence sequence, int firstToken) {
    boolean wanted = sequence.job().generation().maxTokens() > 0;
    if (wanted) {
      scheduler.resume(sequence, firstToken);
    }
    if (!wanted || !validity.inVocabulary(firstToken) || sequence.finish() != null) {
      fail(sequence, Failure.HANDOFF, "no answer can go on from token id " + firstToken);
    }
  }

  private void record(SequencedMap<Sequence, List<Slice>> batch, int[] sampled) {
    int row = 0;
    for (Map.Entry<Sequence, List<Slice>> entry : batch.entrySet()) {
      Sequence sequence = entry.getKey();
      Generation generation = sequence.job().generation();
      Slice last = entry.getValue().getLast();
      List<Logprobs> scores = new ArrayList<>();
      for (Slice slice : entry.getValue()) {
        promptTokensComputed += sequence.isDecoding() ? 0 : slice.length();
        if (sequence.isScoredBy(slice)) {
          scores.add(readout.score(generation, slice, row++));
        }
      }
      sequence.written(last.to());
      report(sequence, scores);
      if (last.draw() != null && !sequence.isScoredBy(last)) {
        try {
          emit(sequence, last.to(), readout.pick(sequence, last, row, sampled[row]));
        } catch (GrammarException stuck) {
          fail(sequence, Failure.INVALID, requireNonNull(stuck.getMessage()));
        }
        row++;
      }
    }
  }

  private void report(Sequence sequence, List<Logprobs> scores) {
    if (sequence.endsWithPrompt()) {
      scheduler.remove(sequence);
      publishStats();
    }
    if (sequence.endsWithPrompt() || !scores.isEmpty()) {
      sequence.report(scores);
    }
  }

  private void emit(Sequence sequence, int position, Readout.Pick pick) {
    tokensGenerated++;
    sequence.append(pick.token());
    FinishReason finish = pick.ends() ? FinishReason.STOP : sequence.finish();
    if (sequence.job() instanceof Job.Prefill) {
      scheduler.park(sequence);
    } else if (finish != null) {
      scheduler.remove(sequence);
    }
    if (finish != null) {
      publishStats(); // whoever sees the answer end also sees its work counted
    }
    sequence
        .job()
        .events()
        .accept(new GenerationEvent.Token(position, pick.token(), pick.logprobs(), finish));
  }

  private void fail(Sequence sequence, Failure cause, String message) {
    scheduler.remove(sequence);
    sequence.job().events().accept(new GenerationEvent.Failed(cause, message));
  }

  private void publishStats() {
    stats =
        new EngineStats(
            scheduler.holding(),
            scheduler.waiting(),
            pool.counts(),
            promptTokensComputed,
            tokensGenerated);
  }
}
