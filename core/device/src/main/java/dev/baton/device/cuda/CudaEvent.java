package dev.baton.device.cuda;

import dev.baton.device.Event;

/** An event that keeps no time. */
record CudaEvent(CudaDevice device, CudaStream stream, long handle) implements Event {
  @Override
  public void record() {
    device.current().recordEvent.call(handle, CudaStream.handleOf(stream));
  }

  @Override
  public void synchronize() {
    stream.poll(device.current().queryEvent, handle);
  }

  @Override
  public void close() {
    device.current().destroyEvent.call(handle);
  }
}
