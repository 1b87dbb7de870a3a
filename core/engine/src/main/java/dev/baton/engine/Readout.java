package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.cpu.HostSampler;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Logprobs;
import org.jspecify.annotations.Nullable;

/** What requests need from the logits of the last pass. For a plain one it reads none. */
final class Readout {
  record Pick(int token, @Nullable Logprobs logprobs) {}

  private final Backend backend;
  private final Adjuster adjuster;
  private final HostSampler sampler;
  private final float[] logits;
  private final float[] adjusted;

  Readout(Backend backend, int vocabSize) {
    this.backend = backend;
    adjuster = new Adjuster(vocabSize);
    sampler = new HostSampler(vocabSize);
    logits = new float[vocabSize];
    adjusted = new float[vocabSize];
  }

  /** The token that follows the slice: {@code drawn}, unless the logits must be adjusted. */
  Pick pick(Generation generation, Slice slice, int row, int drawn) {
    boolean adjusts = Adjuster.isNeeded(generation, slice.to());
    Integer alternatives = generation.topLogprobs();
    if (adjusts || alternatives != null) {
      backend.readLogits(row, logits);
    }
    int token = drawn;
    if (adjusts) {
      System.arraycopy(logits, 0, adjusted, 0, logits.length);
      adjuster.adjust(adjusted, generation, slice.tokens(), slice.to());
      token = sampler.pick(adjusted, requireNonNull(slice.draw()));
    }
    return new Pick(
        token, alternatives == null ? null : LogSoftmax.of(logits, token, alternatives));
  }

  /** The log-probabilities of the prompt's token that follows the slice. */
  Logprobs score(Generation generation, Slice slice, int row) {
    backend.readLogits(row, logits);
    return LogSoftmax.of(
        logits, slice.tokens()[slice.to()], requireNonNull(generation.promptLogprobs()));
  }
}
