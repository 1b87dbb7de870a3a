package dev.baton.device.cuda;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Memory from cuMemAlloc, the kind that CUDA IPC can export to another process. */
final class CudaBuffer implements Buffer {
  private final CudaDevice device;
  private final long address;
  private final long bytes;
  private final AtomicBoolean closed = new AtomicBoolean();

  CudaBuffer(CudaDevice device, long bytes) {
    this.device = device;
    this.bytes = bytes;
    this.address =
        Library.longResult(result -> {
          Library.Function allocate = device.current().allocate;
          int status = allocate.status(result, bytes);
          if (status == Driver.OUT_OF_MEMORY) {
            throw new DeviceException(
                "%s cannot allocate %,d MiB; %,d MiB are free"
                    .formatted(device.name(), bytes >> 20, device.freeBytes() >> 20));
          }
          allocate.check(status);
        });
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
  public void close() {
    if (!closed.getAndSet(true)) {
      device.current().free.call(address);
    }
  }
}
