package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import dev.baton.model.Weights;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares this JVM, once its kernels are compiled, with JVMs that are set up otherwise. */
@Tag("slow")
class OtherJvmTest {
  private static float[] compiled;

  @BeforeAll
  static void compile() {
    try (Weights weights = RandomModel.of(32, 32, 32, 32)) {
      WarmUp.once(weights.model(), new HostDevice());
    }
    compiled = Pass.logits();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1"})
  void everyJitTierGivesTheSameBits(String option) throws Exception {
    assertThat(logitsWith(option)).containsExactly(compiled);
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 256, 512})
  void everyVectorWidthGivesNearlyTheSameLogits(int bits) throws Exception {
    assertThat(logitsWith("-Dbaton.cpu.vector-bits=" + bits))
        .containsExactly(compiled, within(0.01f));
  }

  private static float[] logitsWith(String option) throws IOException, InterruptedException {
    return Wire.JSON.readValue(OtherJvm.lastLineOf(Pass.class, option), float[].class);
  }

  /**
   * A prompt and a short chunk, through a model in which few sizes are whole vectors, and in
   * guarded memory.
   */
  static final class Pass {
    private static final int VOCABULARY = 43;

    private Pass() {}

    public static void main(String[] args) {
      System.out.println(Arrays.toString(logits()));
    }

    static float[] logits() {
      int[] tokens = IntStream.range(0, 29).toArray();
      int[] blocks = {1, 0};
      try (GuardedMemory arena = new GuardedMemory();
          Weights weights = RandomModel.of(32, 21, 10, VOCABULARY);
          Backend backend =
              RandomModel.open(
                  weights, arena.host(), new BackendSettings(16, 2, 1, 64, 1, 64, 1))) {
        multiplyGuardedWeights(arena);
        backend.run(List.of(new Slice(tokens, 0, tokens.length - 4, blocks, null)));
        backend.run(
            List.of(
                new Slice(
                    tokens, tokens.length - 4, tokens.length, blocks, SamplingParams.GREEDY)));
        float[] logits = new float[VOCABULARY];
        backend.readLogits(0, logits);
        return logits;
      }
    }

    /** A model's tensors share an allocation, so only its last would end at a guard. */
    private static void multiplyGuardedWeights(GuardedMemory arena) {
      try (Scratch scratch = new Scratch(arena.host());
          Workers workers = new Workers(1)) {
        for (int columns : new int[] {21, 32}) {
          Tensor weight = RandomModel.tensor(DType.BF16, 43, new float[43 * columns], arena);
          new Matmul(workers, scratch, 2, columns)
              .run(scratch.zeroed(2, columns), 2, weight, scratch.zeroed(2, 43));
        }
      }
    }
  }
}
