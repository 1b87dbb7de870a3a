package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Event;
import dev.baton.device.Gpu;
import dev.baton.device.Graph;
import dev.baton.device.Grid;
import dev.baton.device.HostBuffer;
import dev.baton.device.Kernel;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every GPU promises of streams, kernels, products and graphs. */
abstract class GpuContract {
  private static final String KERNELS =
      """
      extern "C" __global__ void ramp(int start, float* out, float step) {
        out[threadIdx.x] = start + step * threadIdx.x;
      }
      extern "C" __global__ void twice(float* values) { values[threadIdx.x] *= 2; }
      """;

  private final Arena arena = Arena.ofAuto();
  private Gpu gpu;
  private Stream stream;

  /** A failed assumption here skips the test. */
  abstract Gpu openGpu();

  @BeforeEach
  void open() {
    gpu = openGpu();
    stream = gpu.newStream();
  }

  @AfterEach
  void close() {
    if (gpu != null) {
      stream.close();
      gpu.close();
    }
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
    try (Program program = gpu.compile(KERNELS);
        Buffer out = gpu.allocate(12)) {
      program.kernel("ramp").launch(stream, new Grid(1, 1, 3), 7, out.address(), 0.5f);

      assertThat(floats(out)).containsExactly(7f, 7.5f, 8f);
    }
  }

  @Test
  void anOverlappingLaunchHasTheSameGridAndArguments() {
    try (Program program = gpu.compile(KERNELS);
        Buffer out = gpu.allocate(12)) {
      program
          .kernel("ramp")
          .overlapping()
          .launch(stream, new Grid(1, 1, 3), 7, out.address(), 0.5f);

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

      multiplier.accumulate(
          stream, product, 0.5f, input.address(), weights.address(), out.address());
      assertThat(floats(out)).containsExactly(1.5f, 3, 315, 4.5f, 6, 645);
    }
  }

  @Test
  void aGraphRunsOnlyWhenReplayedAndReadsMemoryAnew() {
    try (Program program = gpu.compile(KERNELS);
        Buffer values = gpu.allocate(8)) {
      Kernel twice = program.kernel("twice");
      stream.upload(arena.allocateFrom(JAVA_FLOAT, 1, 3), values, 0);
      try (Graph graph =
          gpu.capture(stream, () -> twice.launch(stream, new Grid(1, 1, 2), values.address()))) {
        assertThat(floats(values)).containsExactly(1, 3);

        graph.replay();
        graph.replay();
        assertThat(floats(values)).containsExactly(4, 12);

        stream.upload(arena.allocateFrom(JAVA_FLOAT, 5, 7), values, 0);
        graph.replay();
        assertThat(floats(values)).containsExactly(10, 14);
      }
    }
  }

  @Test
  void aCaptureThatThrowsGivesItsStreamBack() {
    assertThatThrownBy(() -> gpu.capture(stream, stream::synchronize))
        .isInstanceOf(DeviceException.class);

    try (Buffer buffer = gpu.allocate(4)) {
      stream.upload(arena.allocateFrom(JAVA_FLOAT, 9), buffer, 0);
      assertThat(floats(buffer)).containsExactly(9);
    }
  }

  @Test
  void anEventOrdersAnotherStreamAndTheHost() {
    try (Stream other = gpu.newStream();
        Event written = other.newEvent();
        Buffer buffer = gpu.allocate(4);
        HostBuffer host = gpu.allocateStaging(4)) {
      written.synchronize();
      other.upload(arena.allocateFrom(JAVA_FLOAT, 9), buffer, 0);
      written.record();
      stream.await(written);
      assertThat(floats(buffer)).containsExactly(9);

      other.download(buffer, 0, host.segment());
      written.record();
      written.synchronize();
      assertThat(host.segment().toArray(JAVA_FLOAT)).containsExactly(9);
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
