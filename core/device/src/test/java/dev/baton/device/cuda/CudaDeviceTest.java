package dev.baton.device.cuda;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.HostBuffer;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("gpu")
class CudaDeviceTest {
  @AutoClose private static Gpu gpu;
  @AutoClose private final Stream stream = gpu.newStream();
  private final Arena arena = Arena.ofAuto();

  @BeforeAll
  static void open() {
    assumeTrue(CudaDevice.count() > 0, "needs an NVIDIA GPU");
    gpu = CudaDevice.open(0);
  }

  @Test
  void aThreadThatNeverSelectedTheDeviceCanCopy() {
    try (Buffer first = gpu.allocate(16);
        Buffer second = gpu.allocate(16);
        HostBuffer staging = gpu.allocateStaging(8)) {
      CompletableFuture.runAsync(
              () -> {
                stream.upload(arena.allocateFrom(JAVA_INT, 1, 2, 3, 4), first, 0);
                stream.copy(first, 4, second, 8, 8);
                stream.download(second, 8, staging.segment());
                stream.synchronize();
              })
          .join();

      assertThat(staging.segment().toArray(JAVA_INT)).containsExactly(2, 3);
    }
  }

  @Test
  void aCopyPastTheEndOfABufferIsRefused() {
    try (Buffer buffer = gpu.allocate(16)) {
      assertThatThrownBy(() -> stream.upload(arena.allocate(16), buffer, 1))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void anAllocationBeyondTheCardSaysHowMuchIsFree() {
    assertThatThrownBy(() -> gpu.allocate(2 * gpu.totalBytes()))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("MiB are free");
  }

  @Test
  void aKernelReceivesEachKindOfArgument() {
    String source =
        "extern \"C\" __global__ void ramp(int start, float* out, float step) {"
            + " out[threadIdx.x] = start + step * threadIdx.x; }";
    try (Program program = gpu.compile(source);
        Buffer out = gpu.allocate(12)) {
      program.kernel("ramp").launch(stream, new Grid(1, 1, 3), 7, out.address(), 0.5f);

      assertThat(floats(out)).containsExactly(7f, 7.5f, 8f);
    }
  }

  @Test
  void aProductReplacesOrAddsToItsOutput() {
    Product product = new Product(2, 2, 3, Precision.F16, Precision.F32);
    try (Multiplier multiplier = gpu.newMultiplier();
        Buffer input = halves(1, 2, 3, 4);
        Buffer weights = halves(1, 0, 0, 1, 10, 100);
        Buffer out = gpu.allocate(24)) {
      multiplier.multiply(stream, product, input.address(), weights.address(), out.address());
      assertThat(floats(out)).containsExactly(1, 2, 210, 3, 4, 430);

      multiplier.accumulate(stream, product, input.address(), weights.address(), out.address());
      assertThat(floats(out)).containsExactly(2, 4, 420, 6, 8, 860);
    }
  }

  private Buffer halves(float... values) {
    MemorySegment host = arena.allocate(JAVA_SHORT, values.length);
    for (int i = 0; i < values.length; i++) {
      host.setAtIndex(JAVA_SHORT, i, Float.floatToFloat16(values[i]));
    }
    Buffer buffer = gpu.allocate(host.byteSize());
    stream.upload(host, buffer, 0);
    stream.synchronize();
    return buffer;
  }

  private float[] floats(Buffer buffer) {
    MemorySegment host = arena.allocate(buffer.bytes(), Float.BYTES);
    stream.download(buffer, 0, host);
    stream.synchronize();
    return host.toArray(JAVA_FLOAT);
  }
}
