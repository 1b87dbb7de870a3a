package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.Event;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.device.Stream;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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

  @Test
  void aSlotIsNotFilledAgainBeforeItsCopyIsDone() {
    Device device = new HostDevice();
    Slab slab = new Slab();
    Uploads uploads = new Uploads(slab);
    int small = 3 * UploadPipeline.SLOTS;
    float[] values = new float[small + (int) Tensor.PIECE_BYTES / Float.BYTES + 1];
    IntStream.range(0, values.length).forEach(i -> values[i] = i);
    List<Tensor> tensors = new ArrayList<>();
    IntStream.range(0, small).forEach(i -> tensors.add(Tensor.of(new float[] {i})));
    tensors.add(Tensor.of(Arrays.copyOfRange(values, small, values.length)));
    uploads.place(Precision.F32, tensors);

    try (HostBuffer memory = (HostBuffer) slab.allocate(device)) {
      LateStream stream = new LateStream(device.newStream());
      uploads.run(device, stream);

      assertThat(Arrays.copyOf(memory.segment().toArray(JAVA_FLOAT), values.length))
          .isEqualTo(values);
      assertThat(stream.mostUnderWay).isGreaterThan(1);
    }
  }

  /** Does each copy only when somebody waits for it. */
  private static final class LateStream implements Stream {
    private final Stream prompt;
    private final List<Runnable> copies = new ArrayList<>();
    private int done;
    private int mostUnderWay;

    LateStream(Stream prompt) {
      this.prompt = prompt;
    }

    @Override
    public void upload(MemorySegment source, Buffer target, long targetOffset) {
      copies.add(() -> prompt.upload(source, target, targetOffset));
      mostUnderWay = Math.max(mostUnderWay, copies.size() - done);
    }

    @Override
    public Event newEvent() {
      return new Event() {
        @Override
        public boolean isDoneWithin(Duration timeout) {
          throw new UnsupportedOperationException();
        }

        private int mark;

        @Override
        public void record() {
          mark = copies.size();
        }

        @Override
        public void synchronize() {
          finish(mark);
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void synchronize() {
      finish(copies.size());
    }

    private void finish(int count) {
      while (done < count) {
        copies.get(done++).run();
      }
    }

    @Override
    public void download(Buffer source, long sourceOffset, MemorySegment target) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Buffer source, long from, Buffer target, long to, long bytes) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void await(Event event) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }
}
