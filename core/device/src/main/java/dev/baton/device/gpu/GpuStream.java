package dev.baton.device.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Event;
import dev.baton.device.Stream;
import dev.baton.device.binding.Library;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Objects;

/** A stream that never waits for another, so that UCX's copies run beside a forward pass. */
final class GpuStream implements Stream {
  /** Far beyond any forward pass: a GPU that takes this long has hung. */
  private static final Duration DEADLINE = Duration.ofMinutes(5);

  private final GpuDevice device;
  private final long handle;
  private boolean closed;

  GpuStream(GpuDevice device) {
    this.device = device;
    this.handle =
        Library.longResult(
            result -> device.current().createStream.call(result, Driver.STREAM_NON_BLOCKING));
  }

  GpuDevice device() {
    return device;
  }

  @Override
  public void upload(MemorySegment source, Buffer target, long targetOffset) {
    copy(address(source), address(target, targetOffset, source.byteSize()), source.byteSize());
  }

  @Override
  public void download(Buffer source, long sourceOffset, MemorySegment target) {
    copy(address(source, sourceOffset, target.byteSize()), address(target), target.byteSize());
  }

  @Override
  public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
    copy(address(source, sourceOffset, bytes), address(target, targetOffset, bytes), bytes);
  }

  @Override
  public Event newEvent() {
    return new GpuEvent(
        device,
        this,
        Library.longResult(
            result -> device.current().createEvent.call(result, Driver.EVENT_NO_TIMING)));
  }

  @Override
  public void await(Event event) {
    device.current().awaitEvent.call(handle(), ((GpuEvent) event).handle(), 0);
  }

  @Override
  public void synchronize() {
    poll(device.current().queryStream, handle());
  }

  /** Polls, as the driver's own wait would, but with a deadline. */
  void poll(Library.Function query, long subject) {
    if (!Polling.spin(() -> isReady(query, subject), DEADLINE)) {
      throw new DeviceException(
          "%s has not finished its work in %d s".formatted(device.name(), DEADLINE.toSeconds()));
    }
  }

  static boolean isReady(Library.Function query, long subject) {
    int status = query.status(subject);
    if (status == Driver.NOT_READY) {
      return false;
    }
    query.check(status);
    return true;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      device.current().destroyStream.call(handle);
    }
  }

  long handle() {
    if (closed) {
      throw new DeviceException("the stream is closed");
    }
    return handle;
  }

  private void copy(long source, long target, long bytes) {
    device.current().copy(source, target, bytes, handle());
  }

  private static long address(Buffer buffer, long offset, long bytes) {
    return buffer.address() + Objects.checkFromIndexSize(offset, bytes, buffer.bytes());
  }

  private static long address(MemorySegment host) {
    if (!host.isNative()) {
      throw new IllegalArgumentException("a GPU cannot copy to or from the Java heap");
    }
    return host.address();
  }
}
