package dev.baton.device.gpu;

import dev.baton.device.Event;
import java.time.Duration;

/** An event that keeps no time. */
record GpuEvent(GpuDevice device, GpuStream stream, long handle) implements Event {
  @Override
  public void record() {
    device.current().recordEvent.call(handle, stream.handle());
  }

  @Override
  public void synchronize() {
    stream.poll(device.current().queryEvent, handle);
  }

  @Override
  public boolean isDoneWithin(Duration timeout) {
    return GpuStream.poll(device.current().queryEvent, handle, timeout);
  }

  @Override
  public void close() {
    device.current().destroyEvent.call(handle);
  }
}
