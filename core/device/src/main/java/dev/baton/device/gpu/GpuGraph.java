package dev.baton.device.gpu;

import dev.baton.device.Graph;
import dev.baton.device.Stream;
import dev.baton.device.binding.Library;

/** An instantiated graph. */
record GpuGraph(GpuDevice device, Stream stream, long handle) implements Graph {
  /** Only this thread's calls can spoil the capture, so transfers go on beside it. */
  static GpuGraph capture(GpuDevice device, Stream stream, Runnable work) {
    long queue = device.handleOf(stream);
    device.current().beginCapture.call(queue, Driver.CAPTURE_THREAD_LOCAL);
    try {
      work.run();
    } catch (RuntimeException e) {
      abandon(device, queue);
      throw e;
    }
    long captured = Library.longResult(result -> device.current().endCapture.call(queue, result));
    try {
      return new GpuGraph(
          device,
          stream,
          Library.longResult(result -> device.current().createGraph.call(result, captured, 0L)));
    } finally {
      device.current().destroyCapture.call(captured);
    }
  }

  @Override
  public void replay() {
    device.current().launchGraph.call(handle, device.handleOf(stream));
  }

  @Override
  public void close() {
    device.current().destroyGraph.call(handle);
  }

  /** Gives the stream back. A capture that was spoiled ends with an error, and leaves nothing. */
  private static void abandon(GpuDevice device, long queue) {
    long captured = Library.longResult(result -> device.current().endCapture.status(queue, result));
    if (captured != 0) {
      device.current().destroyCapture.call(captured);
    }
  }
}
