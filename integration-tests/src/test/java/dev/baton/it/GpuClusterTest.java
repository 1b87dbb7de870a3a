package dev.baton.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Gpu;
import dev.baton.device.cuda.CudaDevice;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** The system property {@code baton.gpu.model} names another model folder. */
@Tag("gpu")
class GpuClusterTest extends MappedClusterContract {
  GpuClusterTest() {
    super("cuda_ipc", 256, 5);
  }

  @BeforeAll
  void start() throws IOException {
    assumeTrue(CudaDevice.count() > 0, "needs an NVIDIA GPU");
    String model = System.getProperty("baton.gpu.model", Installation.TINY_MODEL);
    ModelConfig config = ModelFolder.open(Path.of(model)).config();
    long blockBytes =
        2L * config.layers() * config.kvHeads() * config.headDim() * BLOCK * Short.BYTES;
    long overHalf;
    try (Gpu gpu = CudaDevice.open(0)) {
      overHalf = gpu.totalBytes() / 100 * 52;
    }
    start("cuda", model, (overHalf - weightBytes(Path.of(model))) / blockBytes);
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
