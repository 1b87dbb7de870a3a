package dev.baton.engine.stage;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.device.binding.Library;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.GpuDouble;
import java.lang.foreign.MemoryLayout;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Four stages that compute nothing, on the double's cards 0, 1, 1 and 0. */
@ParameterizedClass
@EnumSource(names = {"CUDA", "ROCM"})
class PeerAccessTest {
  private record Idle(Stream stream, Buffer row) implements Stage, AutoCloseable {
    Idle(Gpu gpu) {
      this(gpu.newStream(), gpu.allocate(Integer.BYTES));
    }

    @Override
    public Activations activations() {
      return new Activations(row, 0, Integer.BYTES);
    }

    @Override
    public void queue(List<Slice> batch, int from, int to) {}

    @Override
    public void close() {
      try (stream) {
        row.close();
      }
    }
  }

  @AutoClose private final Gpu zero;
  @AutoClose private final Gpu one;

  PeerAccessTest(DeviceKind kind) {
    zero = GpuDouble.open(kind, 0);
    one = GpuDouble.open(kind, 1);
  }

  @AfterEach
  void restorePeers() {
    control("resetPeers", JAVA_INT).call(1);
  }

  @Test
  void activationsGoStraightFromCardToCard() {
    control("resetPeers", JAVA_INT).call(1);
    assertThat(passThrough(7)).isEqualTo(7);
    assertThat(Library.intResult(control("copiesThroughHost", ADDRESS)::call)).isZero();
  }

  @Test
  void cardsThatCannotBePeersStillPassThemOn() {
    control("resetPeers", JAVA_INT).call(0);
    assertThatThrownBy(() -> zero.enablePeerAccess(one)).hasMessageContainingAll("GPU 0", "GPU 1");
    assertThat(passThrough(7)).isEqualTo(7);
    assertThat(Library.intResult(control("copiesThroughHost", ADDRESS)::call)).isEqualTo(2);
  }

  private int passThrough(int value) {
    try (Idle first = new Idle(zero);
        Idle second = new Idle(one);
        Idle third = new Idle(one);
        Idle last = new Idle(zero);
        HostBuffer host = zero.allocateStaging(2 * Integer.BYTES);
        Pipeline pipeline = new Pipeline(List.of(first, second, third, last), 1)) {
      host.segment().set(JAVA_INT, 0, value);
      first.stream.upload(host.segment().asSlice(0, Integer.BYTES), first.row, 0);
      pipeline.queue(List.of(new Slice(new int[1], 0, 1, new int[1], null)));
      last.stream.download(last.row, 0, host.segment().asSlice(Integer.BYTES));
      last.stream.synchronize();
      return host.segment().get(JAVA_INT, Integer.BYTES);
    }
  }

  private static Library.Function control(String name, MemoryLayout parameter) {
    return Library.load(System.getProperty("baton.root") + "/target/gpu-double/double.so")
        .orElseThrow()
        .function(name, Integer::toString, parameter);
  }
}
