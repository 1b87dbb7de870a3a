package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The CPU back end's whole sampling step, over logits that came from anywhere. */
public final class CpuSampling implements AutoCloseable {
  private final Workers workers = new Workers(1);
  private final Scratch scratch = new Scratch(new HostDevice());
  private final CpuSampler sampler;

  public CpuSampling(int vocabSize, int maxRows) {
    sampler = new CpuSampler(workers, scratch, vocabSize, maxRows);
  }

  /** Leaves the logits as the rules have changed them. */
  public Samples sample(List<Slice> batch, List<LogitsRules> rules, float[][] logits) {
    sampler.expect(batch);
    for (int row = 0; row < logits.length; row++) {
      MemorySegment.copy(
          logits[row], 0, Raw.MEMORY, JAVA_FLOAT, sampler.logits().row(row), logits[row].length);
    }
    Samples samples = sampler.sample(rules, List.of());
    for (int row = 0; row < logits.length; row++) {
      MemorySegment.copy(
          Raw.MEMORY, JAVA_FLOAT, sampler.logits().row(row), logits[row], 0, logits[row].length);
    }
    return samples;
  }

  @Override
  public void close() {
    workers.close();
    scratch.close();
  }
}
