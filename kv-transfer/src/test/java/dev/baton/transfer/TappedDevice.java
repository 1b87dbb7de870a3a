package dev.baton.transfer;

import dev.baton.device.Buffer;
import dev.baton.device.Copies;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Event;
import dev.baton.device.Gatherer;
import dev.baton.device.HostBuffer;
import dev.baton.device.Pin;
import dev.baton.device.Stream;
import dev.baton.device.host.HostDevice;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Consumer;

/** The host, with a test's hand on each copy into its memory. */
final class TappedDevice implements Device {
  private final HostDevice host = new HostDevice();

  /** Each is given a copy, to run or not: the mapped path's, and the staged path's. */
  volatile Consumer<Runnable> onGather = Runnable::run;

  volatile Consumer<Runnable> onUpload = Runnable::run;

  private record Owned(Device device, HostBuffer real) implements HostBuffer {
    @Override
    public MemorySegment segment() {
      return real.segment();
    }

    @Override
    public void close() {
      real.close();
    }
  }

  /** Memory that names this as its device. */
  HostBuffer memory() {
    return new Owned(this, host.allocate(Memory.BYTES));
  }

  @Override
  public Gatherer newGatherer() {
    Gatherer real = host.newGatherer();
    return new Gatherer() {
      @Override
      public void gather(Buffer source, Buffer target, Copies copies) {
        onGather.accept(() -> real.gather(source, target, copies));
      }

      @Override
      public void close() {
        real.close();
      }
    };
  }

  @Override
  public Stream newStream() {
    Stream real = host.newStream();
    return new Stream() {
      @Override
      public void upload(MemorySegment source, Buffer target, long targetOffset) {
        onUpload.accept(() -> real.upload(source, target, targetOffset));
      }

      @Override
      public void download(Buffer source, long sourceOffset, MemorySegment target) {
        real.download(source, sourceOffset, target);
      }

      @Override
      public void copy(Buffer source, long from, Buffer target, long to, long bytes) {
        real.copy(source, from, target, to, bytes);
      }

      @Override
      public Event newEvent() {
        return real.newEvent();
      }

      @Override
      public void await(Event event) {
        real.await(event);
      }

      @Override
      public void synchronize() {
        real.synchronize();
      }

      @Override
      public void close() {
        real.close();
      }
    };
  }

  @Override
  public DeviceKind kind() {
    return host.kind();
  }

  @Override
  public String name() {
    return host.name();
  }

  @Override
  public long totalBytes() {
    return host.totalBytes();
  }

  @Override
  public Optional<String> busId() {
    return host.busId();
  }

  @Override
  public Buffer allocate(long bytes) {
    return host.allocate(bytes);
  }

  @Override
  public HostBuffer allocateStaging(long bytes) {
    return host.allocateStaging(bytes);
  }

  @Override
  public Pin pin(HostBuffer memory) {
    return host.pin(memory);
  }

  @Override
  public Buffer map(byte[] handle, long bytes) {
    return host.map(handle, bytes);
  }

  @Override
  public void makeCurrent() {}

  @Override
  public void close() {}
}
