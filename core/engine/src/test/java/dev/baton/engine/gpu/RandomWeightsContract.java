package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.device.Stream;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Reference;
import dev.baton.model.ConfigFile;
import dev.baton.model.DType;
import dev.baton.model.Weights;
import dev.baton.model.block.Model;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

abstract class RandomWeightsContract {
  abstract Gpu open();

  @ParameterizedTest
  @CsvSource({"BF16, BF16", "F16, F16", "F32, BF16"})
  void aGpuDrawsTheBitsThatTheHostDoes(DType stored, Precision precision) {
    try (Gpu gpu = open();
        Weights weights =
            ConfigFile.read(Reference.TESTDATA.resolve("models/llama2")).randomWeights(stored)) {
      short[] drawn = upload(weights.model(), precision, gpu);

      assertThat(drawn).isEqualTo(upload(weights.model(), precision, new HostDevice()));
    }
  }

  /** The norm's mean is not zero. */
  private static short[] upload(Model model, Precision precision, Device device) {
    Slab slab = new Slab();
    Uploads uploads = new Uploads(slab);
    uploads.place(precision, List.of(model.finalNorm().weight(), model.head()));
    long bytes = (long) (1 + model.head().rows()) * model.hiddenSize() * precision.bytes();
    try (Buffer buffer = slab.allocate(device);
        Stream stream = device.newStream();
        HostBuffer host = device.allocateStaging(bytes)) {
      uploads.run(device, stream);
      stream.download(buffer, 0, host.segment());
      stream.synchronize();
      return host.segment().toArray(JAVA_SHORT);
    }
  }
}
