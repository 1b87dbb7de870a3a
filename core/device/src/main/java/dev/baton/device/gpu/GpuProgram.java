package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.binding.Library;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A loaded module. */
final class GpuProgram implements Program {
  private final GpuDevice device;
  private final long module;

  GpuProgram(GpuDevice device, byte[] code) {
    this.device = device;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment image = arena.allocateFrom(JAVA_BYTE, code);
      this.module = Library.longResult(result -> device.current().loadModule.call(result, image));
    }
  }

  @Override
  public Kernel kernel(String name) {
    return kernel(name, 0);
  }

  @Override
  public Kernel kernel(String name, int sharedBytes) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment symbol = arena.allocateFrom(name);
      long function =
          Library.longResult(
              result -> device.current().moduleFunction.call(result, module, symbol));
      if (sharedBytes > 0) {
        device.current().allowSharedBytes(function, sharedBytes);
      }
      return new GpuKernel(device, function, sharedBytes, false);
    }
  }

  @Override
  public void close() {
    device.current().unloadModule.call(module);
  }
}
