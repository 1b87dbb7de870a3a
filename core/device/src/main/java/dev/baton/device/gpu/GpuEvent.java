package dev.baton.device.gpu;

import dev.baton.device.Event;
import dev.baton.device.binding.Library;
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
    Library.Function query = device.current().queryEvent;
    return Polling.nap(() -> GpuStream.isReady(query, handle), timeout);
  }

  @Override
  public void close() {
    device.current().destroyEvent.call(handle);
  }
}
