package dev.baton.engine.gpu;

import dev.baton.engine.backend.LogitBias;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Penalties;
import dev.baton.engine.backend.TokenMask;
import dev.baton.engine.gpu.sampling.LogitsKernels;
import dev.baton.protocol.Adjustments;
import java.nio.ByteBuffer;
import java.util.List;

/** Changes rows of logits in place, by their {@link LogitsRules}. */
final class GpuLogitsProcessor {
  /** Of the struct in logits.cu. */
  private static final int RULES_BYTES = 72;

  /** Where a row's arrays lie on the GPU. A missing mask has the null pointer. */
  private record Placed(LogitsRules rules, long allowed, long biases, Structs.Array guesses) {}

  private final SampleMemory memory;
  private final LogitsKernels kernels;
  private final TokenCounts counts;
  private final StructUploader uploader;

  GpuLogitsProcessor(
      SampleMemory memory, LogitsKernels kernels, TokenCounts counts, StructUploader uploader) {
    this.memory = memory;
    this.kernels = kernels;
    this.counts = counts;
    this.uploader = uploader;
  }

  static long maxBytes(StageMemory memory, int vocabulary) {
    long row =
        RULES_BYTES
            + (long) TokenMask.wordsFor(vocabulary) * Long.BYTES
            + Adjustments.MAX_BIASED_TOKENS * (Integer.BYTES + Float.BYTES)
            + Penalties.MAX_GUESSES * Integer.BYTES;
    return memory.maxDraws() * row;
  }

  void queue(List<LogitsRules> all) {
    List<LogitsRules> changing = all.stream().filter(LogitsRules::changesLogits).toList();
    if (changing.isEmpty()) {
      return;
    }
    counts.update(changing);
    Structs.Array rows =
        uploader.send(structs ->
            structs.array(
                changing.stream().map(rules -> place(rules, structs)).toList(), this::put));
    kernels.process(rows.address(), rows.length());
  }

  private static Placed place(LogitsRules rules, Structs structs) {
    long allowed = rules.allowed() == null ? 0 : structs.longs(rules.allowed().words()).address();
    LogitBias bias = rules.bias();
    Structs.Array biases =
        structs.array(
            bias.size(),
            out -> {
              for (int i = 0; i < bias.size(); i++) {
                out.putInt(bias.tokens()[i]).putFloat(bias.values()[i]);
              }
            });
    int[] guessed = rules.penalties() == null ? new int[0] : rules.penalties().guesses();
    Structs.Array guesses = structs.ints(guessed, guessed.length);
    structs.align();
    return new Placed(rules, allowed, biases.address(), guesses);
  }

  private void put(Placed row, ByteBuffer out) {
    LogitsRules rules = row.rules;
    Penalties penalties = rules.penalties();
    out.putLong(memory.logitsOf(rules.row()));
    out.putLong(rules.topLogprobs() == null ? 0 : memory.originalOf(rules));
    out.putLong(penalties == null ? 0 : counts.addressOf(penalties.history()));
    out.putLong(row.allowed).putLong(row.biases).putLong(row.guesses.address());
    out.putInt(rules.bias().size()).putInt(row.guesses.length());
    out.putFloat(penalties == null ? 1 : penalties.repetition());
    out.putFloat(penalties == null ? 0 : penalties.frequency());
    out.putFloat(penalties == null ? 0 : penalties.presence()).putInt(0);
  }
}
