package dev.baton.engine.gpu.sampling;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.cpu.HostSampler;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Logits and draws on the host, for putting a sampler to the test. */
record Rows(List<Row> all) {
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Row(float[] logits, SamplingParams draw) {}

  int vocabulary() {
    return all.getFirst().logits().length;
  }

  int[] pickOnHost() {
    HostSampler host = new HostSampler(vocabulary());
    return all.stream().mapToInt(row -> host.pick(row.logits(), row.draw())).toArray();
  }

  /** A pick that the sampler does not write is -1. */
  int[] pickOn(Gpu gpu, Sampler sampler) {
    long rowBytes = (long) vocabulary() * Float.BYTES;
    long draws = Math.ceilDiv(all.size() * rowBytes, Double.BYTES) * Double.BYTES;
    long picks = draws + (long) all.size() * GpuSampler.DRAW_BYTES;
    long bytes = picks + (long) all.size() * Integer.BYTES;
    try (Buffer buffer = gpu.allocate(bytes);
        HostBuffer staging = gpu.allocateStaging(bytes);
        Stream stream = gpu.newStream()) {
      MemorySegment host = staging.segment().asSlice(0, bytes).fill((byte) -1);
      ByteBuffer out = host.asSlice(draws).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      for (int i = 0; i < all.size(); i++) {
        MemorySegment.copy(all.get(i).logits(), 0, host, JAVA_FLOAT, i * rowBytes, vocabulary());
        GpuSampler.put(all.get(i).draw(), out);
      }
      stream.upload(host, buffer, 0);
      long start = buffer.address();
      sampler.queue(stream, start + draws, start, start + picks, all.size());
      stream.download(buffer, picks, host.asSlice(picks));
      stream.synchronize();
      return host.asSlice(picks).toArray(JAVA_INT);
    }
  }
}
