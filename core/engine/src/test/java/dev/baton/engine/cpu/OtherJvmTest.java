package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.Slice;
import dev.baton.model.DType;
import dev.baton.model.ModelConfig;
import dev.baton.model.Rope;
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
    WarmUp.once(DType.BF16, new HostDevice());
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
   * A prompt and a short chunk, through a network in which few sizes are whole vectors, and in
   * guarded memory.
   */
  static final class Pass {
    private static final ModelConfig SHAPE =
        new ModelConfig("llama", 2, 32, 21, 3, 1, 10, 43, 64, 1e-5f, new Rope.Default(1e4));

    private Pass() {}

    public static void main(String[] args) {
      System.out.println(Arrays.toString(logits()));
    }

    static float[] logits() {
      int[] tokens = IntStream.range(0, 29).toArray();
      int[] blocks = {1, 0};
      try (GuardedMemory arena = new GuardedMemory();
          Backend backend =
              new CpuBackend(
                  RandomNetwork.of(SHAPE, DType.BF16, arena),
                  arena.host(),
                  new BackendSettings(16, 2, 1, 64, 1, 64, 1))) {
        backend.run(List.of(new Slice(tokens, 0, tokens.length - 4, blocks, null)));
        backend.run(
            List.of(new Slice(tokens, tokens.length - 4, tokens.length, blocks, Draw.GREEDY)));
        float[] logits = new float[SHAPE.vocabSize()];
        backend.readLogits(0, logits);
        return logits;
      }
    }
  }
}
