package dev.baton.engine;

import dev.baton.engine.agent.Agent;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.pool.BlockPool;
import dev.baton.engine.pool.BlockTable;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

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
  private final float[] logits;
  private long promptTokensComputed;
  private long tokensGenerated;
  private volatile EngineStats stats;
  private volatile Instant lastPassEnded = Instant.EPOCH;

  public Engine(Backend backend, EngineLimits limits, Executor mailbox, InstantSource clock) {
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
    logits = new float[limits.vocabSize()];
    stats = new EngineStats(0, 0, pool.counts(), 0, 0);
  }

  /** Queues the job. A refusal, too, comes as an event. */
  public Ticket submit(Job job) {
    int blockSize = layout().blockSize();
    BlockTable table = new BlockTable(pool, blockSize);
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
    SequencedMap<Sequence, Slice> batch = scheduler.nextBatch();
    publishStats();
    if (batch.isEmpty()) {
      return false;
    }
    int[] sampled = backend.run(List.copyOf(batch.values()));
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
    int[] prompt = sequence.job().generation().tokens();
    if (prompt.length >= limits.maxModelLength()) {
      fail(
          sequence,
          Failure.INVALID,
          "a prompt of %d tokens leaves no room to answer within the limit of %d"
              .formatted(prompt.length, limits.maxModelLength()));
    } else if (!Arrays.stream(prompt).allMatch(this::inVocabulary)) {
      fail(sequence, Failure.INVALID, "token ids must be from 0 to " + (limits.vocabSize() - 1));
    } else if (scheduler.waiting() + scheduler.holding() >= limits.maxJobs()) {
      fail(sequence, Failure.BUSY, "the node already has %d requests".formatted(limits.maxJobs()));
    } else if (scheduler.waitingTokens() + prompt.length > limits.maxWaitingTokens()) {
      fail(sequence, Failure.BUSY, "too many prompt tokens are waiting on the node");
    } else {
      scheduler.add(sequence);
    }
  }

  private void resume(Sequence sequence, int firstToken) {
    scheduler.resume(sequence, firstToken);
    if (!inVocabulary(firstToken) || sequence.finish() != null) {
      fail(sequence, Failure.HANDOFF, "no answer can go on from token id " + firstToken);
    }
  }

  private void record(SequencedMap<Sequence, Slice> batch, int[] sampled) {
    int row = 0;
    for (Map.Entry<Sequence, Slice> entry : batch.entrySet()) {
      Sequence sequence = entry.getKey();
      Slice slice = entry.getValue();
      promptTokensComputed += sequence.isDecoding() ? 0 : slice.length();
      sequence.written(slice.to());
      if (slice.draw() != null) {
        emit(sequence, slice.to(), sampled[row], logprobs(sequence, row, sampled[row]));
        row++;
      }
    }
  }

  private void emit(Sequence sequence, int position, int token, @Nullable Logprobs logprobs) {
    tokensGenerated++;
    sequence.append(token);
    FinishReason finish = sequence.finish();
    if (sequence.job() instanceof Job.Prefill) {
      scheduler.park(sequence);
    } else if (finish != null) {
      scheduler.remove(sequence);
    }
    if (finish != null) {
      publishStats(); // whoever sees the answer end also sees its work counted
    }
    sequence.job().events().accept(new GenerationEvent.Token(position, token, logprobs, finish));
  }

  private @Nullable Logprobs logprobs(Sequence sequence, int row, int token) {
    Integer alternatives = sequence.job().generation().topLogprobs();
    if (alternatives == null) {
      return null;
    }
    backend.readLogits(row, logits);
    return LogSoftmax.of(logits, token, alternatives);
  }

  private void fail(Sequence sequence, Failure cause, String message) {
    scheduler.remove(sequence);
    sequence.job().events().accept(new GenerationEvent.Failed(cause, message));
  }

  private boolean inVocabulary(int token) {
    return token >= 0 && token < limits.vocabSize();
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
