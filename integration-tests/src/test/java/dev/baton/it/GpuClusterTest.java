package dev.baton.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.transfer.host.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** The system property {@code baton.gpu.model} names another model folder. */
@Tag("gpu")
class GpuClusterTest extends MappedClusterContract {
  GpuClusterTest() {
    super(Transport.onOneHost(Devices.best()), 256, 5);
  }

  @BeforeAll
  void start() throws IOException {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    String model = System.getProperty("baton.gpu.model", Installation.TINY_MODEL);
    ModelConfig config = ModelFolder.open(Path.of(model)).config();
    long blockBytes = config.cacheGroups().getFirst().blockBytes(BLOCK);
    long overHalf;
    try (Device gpu = Devices.open(Devices.best(), 0)) {
      overHalf = gpu.totalBytes() / 100 * 52;
    }
    start(
        Devices.best().name().toLowerCase(Locale.ROOT),
        model,
        (overHalf - weightBytes(Path.of(model))) / blockBytes);
  }

  private static long weightBytes(Path model) throws IOException {
    long bytes = 0;
    try (var files = Files.newDirectoryStream(model, "*.safetensors")) {
      for (Path file : files) {
        bytes += Files.size(file);
      }
    }
    return bytes;
  }
}
