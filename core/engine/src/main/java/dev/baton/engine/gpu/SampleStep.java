package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.baton.device.Stream;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.gpu.sampling.GpuSampler;
import dev.baton.engine.gpu.sampling.LogitsKernels;
import dev.baton.protocol.Logprobs;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * What follows a forward pass, outside its graph: the head, and then a pick for each row that
 * draws. Only picks and log-probabilities come back to the host.
 */
final class SampleStep {
  private final Launcher launcher;
  private final Steps head;
  private final StageMemory stage;
  private final SampleMemory memory;
  private final GpuLogitsProcessor processor;
  private final GpuSampler sampler;
  private final GpuLogprobs logprobs;

  /** For a pass's picks and then its reports, or for one row of logits. */
  private final Staging results;

  /** The kernels are those of a last stage. */
  SampleStep(StageKernels kernels, Launcher launcher, Resources owned) {
    this.launcher = launcher;
    StagePlan plan = kernels.plan();
    head = requireNonNull(plan.head()).steps();
    memory = plan.head().memory();
    stage = plan.memory();
    sampler = requireNonNull(kernels.sampler());
    Stream stream = launcher.stream();
    LongFunction<Staging> staging = bytes -> new Staging(plan.gpu(), stream, bytes, owned);
    LongFunction<StructUploader> uploader =
        bytes -> new StructUploader(staging.apply(bytes), memory.arguments(), stream);
    LogitsKernels own = owned.add(new LogitsKernels(plan.gpu(), stream, memory.vocabulary()));
    processor =
        new GpuLogitsProcessor(
            memory,
            own,
            new TokenCounts(memory, own, uploader.apply(TokenCounts.MAX_BYTES)),
            uploader.apply(GpuLogitsProcessor.maxBytes(stage, memory.vocabulary())));
    logprobs = new GpuLogprobs(memory, own, uploader.apply(GpuLogprobs.maxRequestBytes(stage)));
    long resultBytes =
        (long) stage.maxDraws() * Integer.BYTES + (long) stage.maxRows() * GpuLogprobs.REPORT_BYTES;
    results = staging.apply(Math.max(memory.rowBytes(), resultBytes));
  }

  /** Queues the head and the scores. The residual stream is that of the whole batch. */
  PendingLogits queueHead(Batch batch, List<Scoring.Target> targets) {
    logprobs.queueScores(
        targets, stage.headRows(), rows -> head.queue(launcher, batch.withDrawRows(rows)));
    if (batch.draws().length() > 0) {
      head.queue(launcher, batch);
    }
    return rules -> sample(batch.draws(), rules, targets);
  }

  void readLogits(int row, float[] target) {
    Staging.Slot slot = results.take();
    download(memory.logits(), row * memory.rowBytes(), slot.memory().asSlice(0, memory.rowBytes()));
    launcher.stream().synchronize();
    MemorySegment.copy(slot.memory(), JAVA_FLOAT, 0, target, 0, memory.vocabulary());
  }

  int vocabulary() {
    return memory.vocabulary();
  }

  void rehearse() {
    head.rehearse(launcher, stage.headRows());
  }

  private PendingSamples sample(
      Structs.Array draws, List<LogitsRules> rules, List<Scoring.Target> targets) {
    LogitsRules.check(rules, draws.length(), memory.vocabulary());
    List<LogitsRules> asking = rules.stream().filter(own -> own.topLogprobs() != null).toList();
    Objects.checkFromIndexSize(targets.size(), asking.size(), stage.maxRows());
    long picks = stage.picks().address();
    processor.queue(rules);
    sampler.queue(launcher.stream(), draws.address(), memory.logitsOf(0), picks, draws.length());
    logprobs.queueForPicks(asking, picks, targets.size());
    int[] alternatives =
        IntStream.concat(
                targets.stream().mapToInt(Scoring.Target::alternatives),
                asking.stream().mapToInt(own -> requireNonNull(own.topLogprobs())))
            .toArray();
    return fetch(draws.length(), targets.size(), alternatives);
  }

  /** Getting the result waits for everything queued so far, even if there are no bytes to fetch. */
  private PendingSamples fetch(int draws, int scores, int[] alternatives) {
    Staging.Slot slot = results.take();
    MemorySegment picks = slot.memory().asSlice(0, (long) draws * Integer.BYTES);
    MemorySegment reports =
        slot.memory()
            .asSlice(picks.byteSize(), (long) alternatives.length * GpuLogprobs.REPORT_BYTES);
    download(stage.picks(), 0, picks);
    download(memory.reports(), 0, reports);
    slot.copied().record();
    return new PendingSamples() {
      @Override
      public Samples await() {
        slot.copied().synchronize();
        List<Logprobs> all = logprobs.read(reports, alternatives);
        return new Samples(
            picks.toArray(JAVA_INT), all.subList(scores, all.size()), all.subList(0, scores));
      }

      @Override
      public boolean isDoneWithin(Duration timeout) {
        return slot.copied().isDoneWithin(timeout);
      }
    };
  }

  private void download(Slab.Span span, long offset, MemorySegment host) {
    if (host.byteSize() > 0) {
      launcher.stream().download(span.buffer(), span.offset() + offset, host);
    }
  }
}
