package dev.baton.engine;

import dev.baton.engine.agent.Agent;
import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.cost.CostLearner;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.pool.BlockTables;
import dev.baton.engine.pool.CacheFeed;
import dev.baton.engine.pool.KvCache;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Origin;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Continuous batching over one back end. The thread behind {@code mailbox} owns all its state and
 * calls {@link #work}; any thread may call the other public methods.
 */
public final class Engine implements Agent {
  private final Backend backend;
  private final List<KvRegion> drafterRegions;
  private final KvLayout layout;
  private final EngineLimits limits;
  private final Executor mailbox;
  private final InstantSource clock;
  private final KvCache cache;
  private final Scheduler scheduler;
  private final Admission admission;
  private final PassRunner runner;
  private final Recorder recorder;
  private final TrafficMeter traffic;
  private final CostLearner costs;
  private final AtomicLong loneJobs = new AtomicLong();
  private final @Nullable Speculator speculator;

  /** Those that are to yield once they can, with how long their blocks are then kept. */
  private final Map<Sequence, Duration> leaving = new LinkedHashMap<>();

  /** Of the hand-offs that have been committed since the last batch was scheduled. */
  private final Queue<Runnable> joining = new ArrayDeque<>();

  private volatile EngineStats stats;
  private volatile Instant lastPassEnded = Instant.EPOCH;
  private volatile @Nullable Pass pass;
  private volatile @Nullable String stopped;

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
    this(backend, null, vocabulary, limits, mailbox, clock);
  }

  /** To speculate, the back end must take {@link Speculation#EXTRA_SLICES} beyond the limits. */
  public Engine(
      Backend backend,
      @Nullable Speculation speculation,
      Vocabulary vocabulary,
      EngineLimits limits,
      Executor mailbox,
      InstantSource clock) {
    List<KvRegion> drafters = speculation == null ? List.of() : speculation.drafter().regions();
    layout = backend.layout().with(drafters);
    if (limits.maxModelLength() > layout.longestSequence()) {
      throw new IllegalArgumentException(
          "--max-model-len %d needs %d KV blocks and the pool has %d; lower it or raise --kv-blocks"
              .formatted(
                  limits.maxModelLength(),
                  layout.blocksHeld(limits.maxModelLength()),
                  layout.blocksFor(layout.longestSequence())));
    }
    this.backend = backend;
    int drafterGroup = layout.fullGroup().orElse(0);
    drafterRegions = drafters.stream().map(region -> region.inGroup(drafterGroup)).toList();
    this.limits = limits;
    this.mailbox = mailbox;
    this.clock = clock;
    cache = new KvCache(layout);
    costs = new CostLearner(limits.maxBatchTokens());
    scheduler = new Scheduler(limits, new GapPolicy(costs, clock), new PromptOrder(costs));
    admission = new Admission(scheduler, limits);
    traffic = new TrafficMeter(clock.instant());
    recorder = new Recorder(scheduler, traffic, this::publishStats);
    speculator = speculation == null ? null : new Speculator(speculation, limits, drafterGroup);
    LogitsProcessor processor = new LogitsProcessor(vocabulary, limits.vocabSize());
    AsyncBackend async = speculation == null ? backend.async().orElse(null) : null;
    runner =
        async == null
            ? new SerialRunner(backend, speculator, processor, costs, clock, new Steps())
            : new OverlapRunner(
                async, scheduler, processor, new LaunchTimer(costs, clock), new Steps());
    stats = currentStats();
  }

  /** Takes the step times that calibration has found. Call it before the engine's thread starts. */
  public void startFrom(StepTimes calibrated) {
    costs.startFrom(calibrated);
    stats = currentStats();
  }

  public Ticket submit(Job job) {
    return submit(job, RetryContext.NONE);
  }

  /** For a job that is a request of its own. */
  public Ticket submit(Job job, RetryContext retry) {
    return submit(job, retry, new Origin("job-" + loneJobs.incrementAndGet(), 0));
  }

  /** Queues the job. A refusal, too, comes as an event. */
  public Ticket submit(Job job, RetryContext retry, Origin origin) {
    int blockSize = layout().blockSize();
    BlockTables tables = cache.newTables(BlockHash.root(job.generation().cacheSalt()));
    Sequence sequence =
        new Sequence(
            job,
            origin,
            retry.suspect(),
            tables,
            blockSize,
            limits.maxModelLength(),
            clock.instant());
    mailbox.execute(() ->
        accountably(List.of(Set.of(sequence)), () -> admission.admit(sequence, retry.yielded())));
    return new Ticket() {
      @Override
      public void release() {
        mailbox.execute(() -> scheduler.remove(sequence));
      }

      @Override
      public void resume(int firstToken, Runnable onNextStep) {
        mailbox.execute(() -> {
          admission.resume(sequence, firstToken);
          joining.add(onNextStep);
        });
      }

      @Override
      public void quarantine() {
        mailbox.execute(() -> scheduler.quarantine(sequence));
      }

      @Override
      public void requestYield(Duration keep) {
        mailbox.execute(() -> leaving.put(sequence, keep));
      }
    };
  }

  /** Streams the prefix cache's content and changes, until the result is run. */
  public Runnable watchCache(String nodeId, Consumer<CacheEvent> events) {
    CacheFeed.Subscriber subscriber = new CacheFeed.Subscriber(nodeId, events);
    mailbox.execute(() -> cache.feed().subscribe(subscriber));
    return () -> mailbox.execute(() -> cache.feed().unsubscribe(subscriber));
  }

  /** With the drafter's state, which follows the model's KV. */
  public KvLayout layout() {
    return layout;
  }

  public List<KvRegion> regions() {
    return Stream.concat(backend.regions().stream(), drafterRegions.stream()).toList();
  }

  public boolean kernelFallback() {
    return backend.kernelFallback();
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

  /** The pass under way, or the one that threw. */
  public Optional<Pass> pass() {
    return Optional.ofNullable(pass);
  }

  /** Why it has stopped for good, if it has. */
  public Optional<String> stopped() {
    return Optional.ofNullable(stopped);
  }

  @Override
  public boolean work() {
    scheduler.expireYields(clock.instant());
    ScheduledBatch running = runner.inFlight();
    if (running.isEmpty()) {
      leaving.entrySet().removeIf(entry -> tryToLeave(entry.getKey(), entry.getValue()));
    }
    for (Sequence late : scheduler.neverBegunSince(clock.instant().minus(limits.maxWait()))) {
      scheduler.fail(
          late, Failure.BUSY, "no room came free in %d s".formatted(limits.maxWait().toSeconds()));
    }
    ScheduledBatch next =
        running.isEmpty()
            ? scheduler.nextBatch()
            : leaving.isEmpty() ? scheduler.nextBatchAhead() : ScheduledBatch.NONE;
    publishStats();
    if (running.isEmpty() && next.isEmpty()) {
      announceStep();
      return false;
    }
    // A device's fault shows in whichever call comes next, so both batches may be its cause.
    accountably(List.of(running.sequences(), next.sequences()), () -> runner.run(next));
    return true;
  }

  /** Frees no block: a read may still be aimed at one, and nothing will be scheduled again. */
  @Override
  public void stop(String reason) {
    stopped = reason;
    for (Sequence sequence : scheduler.all()) {
      Failure cause = pass().map(last -> last.causeFor(sequence.attempt())).orElse(Failure.NODE);
      sequence.tell(new GenerationEvent.Failed(cause, reason));
    }
  }

  /** If the work throws or hangs, {@link #pass} stays to say whose it was. */
  private void accountably(List<Set<Sequence>> batches, Runnable work) {
    List<AttemptId> attempts = new ArrayList<>();
    batches.forEach(batch -> batch.forEach(sequence -> attempts.add(sequence.attempt())));
    pass = new Pass(clock.instant(), attempts);
    work.run();
    pass = null;
  }

  private void announceStep() {
    while (!joining.isEmpty()) {
      joining.remove().run();
    }
  }

  private final class Steps implements PassRunner.Listener {
    @Override
    public void began() {
      announceStep();
    }

    @Override
    public void finished(ScheduledBatch batch, List<Outcome> outcomes) {
      lastPassEnded = clock.instant();
      Iterator<Outcome> outcome = outcomes.iterator();
      for (Sequence sequence : batch.sequences()) {
        recorder.record(sequence, batch.slicesOf(sequence).getFirst().from(), outcome.next());
      }
      if (runner instanceof OverlapRunner) {
        publishStats(); // its next step is nearly a pass away
      }
    }
  }

  /** Tells whether the sequence is gone. One in mid-prompt goes on, so that no work is lost. */
  private boolean tryToLeave(Sequence sequence, Duration keep) {
    if (scheduler.isWaiting(sequence)) {
      scheduler.fail(sequence, Failure.DRAINING, "the node holds no KV for it");
    } else if (scheduler.tryYield(sequence, clock.instant().plus(keep))) {
      publishStats(); // whoever sees the stream end also sees that its blocks are still held
      sequence.tell(new GenerationEvent.Yielded());
    }
    return !scheduler.isUnderWay(sequence);
  }

  private void publishStats() {
    cache.feed().flush();
    stats = currentStats();
  }

  private EngineStats currentStats() {
    List<PoolStatus> pools = cache.status();
    long queued = scheduler.promptTokensLeft();
    return new EngineStats(
        scheduler.holding(),
        scheduler.waiting(),
        pools.stream().map(PoolStatus::blocks).reduce(BlockCounts::plus).orElseThrow(),
        recorder.promptTokensComputed(),
        recorder.tokensGenerated(),
        new Capacity(
            layout.blockBytes(),
            limits.maxSequences(),
            costs.prefillTokensPerSecond(),
            costs.decodeStepSeconds(),
            queued,
            scheduler.shares(),
            pools,
            limits.maxBatchTokens(),
            costs.times(),
            traffic.traffic(clock.instant(), queued)),
        speculator == null ? null : speculator.drafts(),
        scheduler.counts());
  }
}
