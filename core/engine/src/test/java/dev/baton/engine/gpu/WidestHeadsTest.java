package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.Rig.Text;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.cpu.CpuBackend;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ConfigFile;
import dev.baton.model.DType;
import dev.baton.model.Weights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gemma 3 has heads of 256, which none of the tiny models has. The CPU is the judge. */
@Tag("slow")
class WidestHeadsTest {
  private static final int VOCABULARY = 400;
  private static final int LENGTH = 45;

  @TempDir Path folder;

  @Test
  void theyAgreeWithTheCpuOnTheDouble() throws IOException {
    try (Device gpu = GpuDouble.open(DeviceKind.ROCM, 0)) {
      assertAgreement(gpu);
    }
  }

  @Test
  @Tag("gpu")
  void theyAgreeWithTheCpuOnThisHost() throws IOException {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    try (Device gpu = Devices.open(Devices.best(), 0)) {
      assertAgreement(gpu);
    }
  }

  /** Rounding moves the logits far less than halving the window does. */
  private void assertAgreement(Device gpu) throws IOException {
    try (Device host = new HostDevice()) {
      float[] expected = logits(host, 24);
      assertThat(Logits.distance(logits(gpu, 24), expected))
          .isLessThan(Logits.distance(logits(host, 12), expected) / 10);
    }
  }

  private float[] logits(Device device, int window) throws IOException {
    Files.writeString(
        folder.resolve("config.json"),
        """
        {"model_type": "gemma3_text", "architectures": ["Gemma3ForCausalLM"], "vocab_size": %d,
         "hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1, "sliding_window": %d,
         "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 256,
         "query_pre_attn_scalar": 4096}
        """
            .formatted(VOCABULARY, window));
    BackendSettings settings = new BackendSettings(16, 3, 0.9, LENGTH, 1, LENGTH, 1);
    List<Placement> whole = Placement.whole(device, 1);
    try (Weights weights = ConfigFile.read(folder).randomWeights(DType.BF16);
        Backend backend =
            device instanceof HostDevice
                ? new CpuBackend(weights, whole, settings)
                : new GpuBackend(weights.model(), whole, settings)) {
      int[] tokens = new Random(0).ints(LENGTH, 0, VOCABULARY).toArray();
      Text text = new Text(tokens, new int[] {2, 0, 1}, backend.layout());
      backend.run(List.of(text.slice(0, LENGTH - 1, null)));
      backend.run(List.of(text.slice(LENGTH - 1, LENGTH, SamplingParams.GREEDY)));
      float[] logits = new float[VOCABULARY];
      backend.readLogits(0, logits);
      return logits;
    }
  }
}
