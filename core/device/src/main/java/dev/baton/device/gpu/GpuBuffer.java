package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.binding.Library;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** Memory of the plain kind, which can be exported: this process's, or another's. */
final class GpuBuffer implements Buffer {
  private final GpuDevice device;
  private final long address;
  private final long bytes;
  private final Library.Function release;
  private final AtomicBoolean closed = new AtomicBoolean();

  private GpuBuffer(GpuDevice device, long address, long bytes, Library.Function release) {
    this.device = device;
    this.address = address;
    this.bytes = bytes;
    this.release = release;
  }

  static GpuBuffer allocate(GpuDevice device, long bytes) {
    Driver driver = device.current();
    long address =
        Library.longResult(result -> {
          int status = driver.allocate.status(result, bytes);
          if (status == Driver.OUT_OF_MEMORY) {
            throw new DeviceException(
                "%s cannot allocate %,d MiB; %,d MiB are free"
                    .formatted(device.name(), bytes >> 20, device.freeBytes() >> 20));
          }
          driver.allocate.check(status);
        });
    return new GpuBuffer(device, address, bytes, driver.free);
  }

  static GpuBuffer map(GpuDevice device, byte[] exported, long bytes) {
    if (exported.length != Driver.IPC_HANDLE.byteSize()) {
      throw new DeviceException("the handle is not that of a GPU's memory");
    }
    Driver driver = device.current();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocateFrom(JAVA_BYTE, exported);
      long address =
          Library.longResult(
              result -> driver.openIpc.call(result, handle, Driver.IPC_LAZY_PEER_ACCESS));
      return new GpuBuffer(device, address, bytes, driver.closeIpc);
    }
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public long address() {
    return address;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public byte[] export() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(Driver.IPC_HANDLE);
      device.current().exportIpc.call(handle, address);
      return handle.toArray(JAVA_BYTE);
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      device.makeCurrent();
      release.call(address);
    }
  }
}
