package dev.baton.engine.gpu;

import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.gpu.Slab.Span;

/**
 * What the head and sampling work in. All but the logits and the counts lies over the layers'
 * transients, which are free from the end of one forward pass to the start of the next.
 *
 * @param logits {@link StageMemory#headRows} rows of f32
 * @param counts for each draw of a pass, a slot of {@link TokenCounts}
 * @param originals for each draw, room for its logits from before its rules changed them
 * @param arguments the structs of one upload, which its kernels read before the next comes
 * @param reports a pass's log-probabilities: first its scores, then those of its picks
 */
record SampleMemory(
    int vocabulary, Span logits, Span counts, Span originals, Span arguments, Span reports) {

  static SampleMemory reserve(StageMemory memory, int vocabulary) {
    long rowBytes = (long) vocabulary * Float.BYTES;
    long arguments =
        Math.max(
            Math.max(TokenCounts.MAX_BYTES, GpuLogprobs.maxRequestBytes(memory)),
            GpuLogitsProcessor.maxBytes(memory, vocabulary));
    return new SampleMemory(
        vocabulary,
        memory.kept().reserve(memory.headRows() * rowBytes),
        memory.kept().reserve(memory.maxDraws() * rowBytes),
        memory.transients().reserve(memory.maxDraws() * rowBytes),
        memory.transients().reserve(arguments),
        memory.transients().reserve((long) memory.maxRows() * GpuLogprobs.REPORT_BYTES));
  }

  /** Of the counts and the originals, which is nearly all. */
  static long bytesBesideLogits(int maxDraws, int vocabulary) {
    return 2L * maxDraws * vocabulary * Float.BYTES;
  }

  long rowBytes() {
    return (long) vocabulary * Float.BYTES;
  }

  long logitsOf(int row) {
    return logits.address() + row * rowBytes();
  }

  long countsOf(int slot) {
    return counts.address() + slot * rowBytes();
  }

  /**
   * The logits of these rules' row as the model gave them, if the rules ask for log-probabilities.
   */
  long originalOf(LogitsRules rules) {
    return rules.changesLogits()
        ? originals.address() + rules.row() * rowBytes()
        : logitsOf(rules.row());
  }
}
