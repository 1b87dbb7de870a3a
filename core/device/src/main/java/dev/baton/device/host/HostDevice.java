package dev.baton.device.host;

import com.sun.management.OperatingSystemMXBean;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gatherer;
import dev.baton.device.HostBuffer;
import dev.baton.device.Pin;
import dev.baton.device.Stream;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** Main memory, outside the Java heap. */
public final class HostDevice implements Device {
  @Override
  public DeviceKind kind() {
    return DeviceKind.CPU;
  }

  @Override
  public String name() {
    return "CPU";
  }

  @Override
  public long totalBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  @Override
  public Optional<String> busId() {
    return Optional.empty();
  }

  @Override
  public HostBuffer allocate(long bytes) {
    return SharedPages.allocate(this, bytes).orElseGet(() -> allocateStaging(bytes));
  }

  @Override
  public HostBuffer allocateStaging(long bytes) {
    return HeapPages.allocate(this, bytes);
  }

  @Override
  public Pin pin(HostBuffer memory) {
    return () -> {};
  }

  @Override
  public HostBuffer map(byte[] handle, long bytes) {
    return SharedPages.map(this, handle, bytes);
  }

  @Override
  public Gatherer newGatherer() {
    return new HostGatherer();
  }

  @Override
  public Stream newStream() {
    return new HostStream();
  }

  @Override
  public void makeCurrent() {}

  @Override
  public void close() {}
}
