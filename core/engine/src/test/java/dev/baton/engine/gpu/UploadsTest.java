package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

class UploadsTest {
  @Test
  void tensorsOfAnyTypeAreStackedAndRoundedToTheNearestEven() {
    Device device = new HostDevice();
    Slab slab = new Slab();
    slab.reserve(1);
    Uploads uploads = new Uploads(slab);
    float[] ties = {1 + 0x1p-8f, 1 + 0x3p-8f};
    Span span =
        uploads.place(
            Precision.BF16,
            List.of(
                new Tensor(DType.F32, 1, 2, MemorySegment.ofArray(ties)),
                new Tensor(
                    DType.F16, 1, 1, MemorySegment.ofArray(new short[] {Float.floatToFloat16(-2)})),
                new Tensor(DType.BF16, 1, 1, MemorySegment.ofArray(new short[] {0x1234}))));

    try (HostBuffer memory = (HostBuffer) slab.allocate(device)) {
      uploads.run(device, device.newStream());

      assertThat(memory.segment().asSlice(span.offset(), 8).toArray(JAVA_SHORT))
          .containsExactly(0x3f80, 0x3f82, 0xc000, 0x1234);
    }
  }
}
