package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.device.Event;
import dev.baton.device.Gpu;
import dev.baton.device.GpuDouble;
import dev.baton.device.Graph;
import dev.baton.device.Grid;
import dev.baton.device.HostBuffer;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.device.binding.Library;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One thread alternates between the double's two devices, and never selects either. */
class TwoDevicesTest {
  private static final int STEPS = 50;

  /** Replays a graph that turns its value into {@code 3 * value + 1}. */
  private static final class Stage implements AutoCloseable {
    final Gpu gpu;
    final Stream stream;
    final Event done;
    final Buffer value;
    final Program program;
    final Graph graph;

    Stage(DeviceKind kind, int index) {
      gpu = GpuDouble.open(kind, index);
      stream = gpu.newStream();
      done = stream.newEvent();
      value = gpu.allocate(Integer.BYTES);
      program = gpu.compile("extern \"C\" __global__ void step(int* it) { *it = 3 * *it + 1; }");
      graph = gpu.capture(stream, () -> launch(stream));
    }

    void launch(Stream on) {
      program.kernel("step").launch(on, new Grid(1, 1, 1), value.address());
    }

    void runAndPassTo(Stage next) {
      graph.replay();
      stream.copy(value, 0, next.value, 0, Integer.BYTES);
      done.record();
      next.stream.await(done);
    }

    @Override
    public void close() {
      try (gpu;
          stream;
          done;
          value;
          program) {
        graph.close();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ROCM", "CUDA"})
  void replaysCopiesAndEventsAlternateBetweenDevices(DeviceKind kind) {
    try (Stage first = new Stage(kind, 0);
        Stage second = new Stage(kind, 1)) {
      assertThat(circulate(first, second))
          .isEqualTo(
              IntStream.iterate(7, it -> 3 * it + 1).skip(2 * STEPS).findFirst().orElseThrow());
    }
  }

  @Test
  void withoutTheSwitchOfDevicesThatFails() {
    try (Stage first = new Stage(DeviceKind.ROCM, 0);
        Stage second = new Stage(DeviceKind.ROCM, 1)) {
      Library.Function ignoreSwitches =
          Library.load(GpuDouble.FOLDER + "/double.so")
              .orElseThrow()
              .function("ignoreSwitches", Integer::toString, JAVA_INT);
      first.gpu.makeCurrent();
      ignoreSwitches.call(1);
      try {
        assertThatThrownBy(() -> circulate(first, second))
            .hasMessageContainingAll("hipStreamWaitEvent", "device 0 is current, not 1");
      } finally {
        ignoreSwitches.call(0);
      }
    }
  }

  @Test
  void anotherDevicesStreamIsRefusedBeforeTheRuntimeSeesIt() {
    try (Stage first = new Stage(DeviceKind.ROCM, 0);
        Stage second = new Stage(DeviceKind.ROCM, 1)) {
      assertThatThrownBy(() -> first.launch(second.stream))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> first.gpu.capture(second.stream, () -> {}))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  private static int circulate(Stage first, Stage second) {
    try (HostBuffer host = first.gpu.allocateStaging(Integer.BYTES)) {
      host.segment().set(JAVA_INT, 0, 7);
      first.stream.upload(host.segment(), first.value, 0);
      for (int step = 0; step < STEPS; step++) {
        first.runAndPassTo(second);
        second.runAndPassTo(first);
      }
      first.stream.download(first.value, 0, host.segment());
      first.stream.synchronize();
      return host.segment().get(JAVA_INT, 0);
    }
  }
}
