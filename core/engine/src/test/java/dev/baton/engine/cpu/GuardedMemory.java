package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Proxy;

/** Ends each allocation at a page that kills the JVM when touched. It never frees one. */
final class GuardedMemory implements Arena {
  /** The largest that Linux has. */
  private static final long PAGE_BYTES = 1 << 16;

  private static final MethodHandle MPROTECT =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("mprotect"),
              FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));

  private record Guarded(Device device, MemorySegment segment) implements HostBuffer {
    @Override
    public void close() {}
  }

  /** The host, with all its buffers allocated here. */
  Device host() {
    Device real = new HostDevice();
    return (Device)
        Proxy.newProxyInstance(
            Device.class.getClassLoader(),
            new Class<?>[] {Device.class},
            (_, method, arguments) ->
                method.getName().startsWith("allocate")
                    ? new Guarded(real, allocate((Long) arguments[0]))
                    : method.invoke(real, arguments));
  }

  @Override
  public MemorySegment allocate(long bytes, long alignment) {
    long end = Math.ceilDiv(bytes, PAGE_BYTES) * PAGE_BYTES;
    MemorySegment pages = Arena.global().allocate(end + PAGE_BYTES, PAGE_BYTES);
    try {
      if ((int) MPROTECT.invokeExact(pages.asSlice(end), PAGE_BYTES, 0) != 0) {
        throw new IllegalStateException("mprotect failed");
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    return pages.asSlice(end - bytes, bytes, alignment);
  }

  @Override
  public MemorySegment.Scope scope() {
    return Arena.global().scope();
  }

  @Override
  public void close() {}
}
