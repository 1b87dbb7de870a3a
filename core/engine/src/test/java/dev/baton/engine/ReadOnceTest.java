package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.gpu.GpuDouble;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts, by the JVM's own records, the bytes that a start reads from a weight file. */
@Tag("slow")
class ReadOnceTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @CsvSource({"CPU, qwen3", "CPU, granitemoe", "ROCM, qwen3"})
  void loadingAndTheDigestReadEachTensorOnce(DeviceKind kind, String name) throws IOException {
    ModelFolder model = ModelFolder.open(Reference.TESTDATA.resolve("models").resolve(name));
    BackendSettings settings = new BackendSettings(16, 4, 0.9, 16, 1, 64, 1);
    try (Device device = kind == DeviceKind.CPU ? new HostDevice() : GpuDouble.open(kind, 0);
        Weights weights = model.mapWeights();
        Recording reads = new Recording()) {
      reads.enable("jdk.FileRead").withoutThreshold().with("throttle", "off");
      reads.start();
      Backends.open(weights, device, settings).close();
      var _ = weights.digest();
      reads.stop();

      assertThat(bytesRead(reads, model.path())).isEqualTo(weights.bytes());
    }
  }

  private long bytesRead(Recording reads, Path folder) throws IOException {
    Path file = scratch.resolve("reads.jfr");
    reads.dump(file);
    return RecordingFile.readAllEvents(file).stream()
        .filter(read -> Objects.toString(read.getString("path")).startsWith(folder.toString()))
        .mapToLong(read -> read.getLong("bytesRead"))
        .sum();
  }
}
