package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.BackendContract;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class CpuBackendTest extends BackendContract {
  @Override
  protected Device openDevice() {
    return Devices.open(DeviceKind.CPU, 0);
  }

  @ParameterizedTest
  @FieldSource("MODELS")
  void givesTheSameBitsWhateverTheChunksBatchBlocksAndThreads(String model) {
    float[][] alone;
    try (Rig rig = rig(model, 64, 1)) {
      alone = texts(rig).stream().map(rig::alone).toArray(float[][]::new);
    }
    for (int threads = 1; threads <= 5; threads++) {
      try (Rig rig = rig(model, 8 << threads, threads)) {
        assertThat(rig.together(texts(rig), new Random(threads))).isDeepEqualTo(alone);
      }
    }
  }

  @Test
  void refusesASliceThatWouldReachOutsideItsMemory() {
    int[] block = {0};
    List<Slice> slices =
        List.of(
            new Slice(new int[] {400}, 0, 1, block, null),
            new Slice(new int[] {-1}, 0, 1, block, null),
            new Slice(new int[1], 0, 1, new int[] {1 << 20}, null),
            new Slice(new int[17], 0, 17, block, null),
            new Slice(new int[1], 1, 1, block, SamplingParams.GREEDY),
            new Slice(new int[2049], 2048, 2049, new int[129], null));
    try (Rig rig = rig("llama3", 16, 1)) {
      for (Slice slice : slices) {
        assertThatIndexOutOfBoundsException().isThrownBy(() -> rig.backend().run(List.of(slice)));
      }
    }
  }

  @Test
  void refusesToRunOnceClosed() {
    Rig rig = rig("llama3", 16, 1);
    rig.close();
    assertThatIllegalStateException().isThrownBy(() -> rig.alone(rig.random(1)));
  }
}
