package dev.baton.device.host;

import dev.baton.device.Buffer;
import dev.baton.device.Event;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** Does each copy at once, on the calling thread. */
final class HostStream implements Stream {
  @Override
  public void upload(MemorySegment source, Buffer target, long targetOffset) {
    MemorySegment.copy(source, 0, memory(target), targetOffset, source.byteSize());
  }

  @Override
  public void download(Buffer source, long sourceOffset, MemorySegment target) {
    MemorySegment.copy(memory(source), sourceOffset, target, 0, target.byteSize());
  }

  @Override
  public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
    MemorySegment.copy(memory(source), sourceOffset, memory(target), targetOffset, bytes);
  }

  @Override
  public Event newEvent() {
    return new Passed();
  }

  @Override
  public void await(Event event) {}

  @Override
  public void synchronize() {}

  @Override
  public void close() {}

  private static MemorySegment memory(Buffer buffer) {
    return ((HostBuffer) buffer).segment();
  }

  /** All work is done by the time that it can be marked. */
  private static final class Passed implements Event {
    @Override
    public void record() {}

    @Override
    public boolean isDoneWithin(Duration timeout) {
      return true;
    }

    @Override
    public void synchronize() {}

    @Override
    public void close() {}
  }
}
