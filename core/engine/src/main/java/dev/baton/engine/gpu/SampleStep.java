package dev.baton.engine.gpu;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.sampling.GpuSampler;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Supplier;

/** What follows a forward pass, outside its graph: logits and a pick for each row that draws. */
final class SampleStep {
  private final Launcher launcher;
  private final StagePlan.Head head;
  private final StageMemory memory;
  private final GpuSampler sampler;

  /** For a pass's picks, or for one row of logits. */
  private final Staging results;

  /** The kernels are those of a last stage. */
  SampleStep(StageKernels kernels, Launcher launcher, Resources owned) {
    this.launcher = launcher;
    head = requireNonNull(kernels.plan().head());
    memory = kernels.plan().memory();
    sampler = requireNonNull(kernels.sampler());
    long bytes = (long) Float.BYTES * Math.max(head.vocabulary(), memory.maxDraws());
    results = new Staging(kernels.plan().gpu(), launcher.stream(), bytes, owned);
  }

  /** The residual stream is that of the whole batch. */
  AsyncBackend.Flight queue(Batch batch) {
    int draws = batch.draws().length();
    if (draws > 0) {
      head.steps().queue(launcher, batch);
      sampler.queue(
          launcher.stream(),
          batch.draws().address(),
          head.logits().address(),
          memory.picks().address(),
          draws);
    }
    Supplier<MemorySegment> picks = fetch(memory.picks(), 0, (long) draws * Integer.BYTES);
    return () -> picks.get().toArray(ValueLayout.JAVA_INT);
  }

  void readLogits(int row, float[] target) {
    long bytes = (long) head.vocabulary() * Float.BYTES;
    MemorySegment logits = fetch(head.logits(), row * bytes, bytes).get();
    MemorySegment.copy(logits, ValueLayout.JAVA_FLOAT, 0, target, 0, head.vocabulary());
  }

  void rehearse() {
    head.steps().rehearse(launcher, memory.maxDraws());
  }

  /** Getting the result waits for everything queued so far, even if there are no bytes to fetch. */
  private Supplier<MemorySegment> fetch(Span span, long offset, long bytes) {
    Staging.Slot slot = results.take();
    MemorySegment host = slot.memory().asSlice(0, bytes);
    launcher.stream().download(span.buffer(), span.offset() + offset, host);
    slot.copied().record();
    return () -> {
      slot.copied().synchronize();
      return host;
    };
  }
}
