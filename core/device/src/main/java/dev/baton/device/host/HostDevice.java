package dev.baton.device.host;

import com.sun.management.OperatingSystemMXBean;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import java.lang.management.ManagementFactory;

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
  public HostBuffer allocate(long bytes) {
    return HeapPages.allocate(this, bytes);
  }

  @Override
  public HostBuffer allocateStaging(long bytes) {
    return allocate(bytes);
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
