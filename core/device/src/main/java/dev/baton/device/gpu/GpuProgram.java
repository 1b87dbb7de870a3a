package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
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
      return (stream, grid, arguments) -> launch(function, sharedBytes, stream, grid, arguments);
    }
  }

  @Override
  public void close() {
    device.current().unloadModule.call(module);
  }

  private void launch(
      long function, int sharedBytes, Stream stream, Grid grid, Number[] arguments) {
    try (Arena arena = Arena.ofConfined()) {
      // A pointer to each value, then the values in 8 bytes each. The driver copies them at once.
      MemorySegment table = arena.allocate(JAVA_LONG, 2L * arguments.length);
      for (int i = 0; i < arguments.length; i++) {
        long offset = (long) (arguments.length + i) * Long.BYTES;
        table.setAtIndex(JAVA_LONG, i, table.address() + offset);
        switch (arguments[i]) {
          case Integer value -> table.set(JAVA_INT, offset, value);
          case Float value -> table.set(JAVA_FLOAT, offset, value);
          case Long value -> table.set(JAVA_LONG, offset, value);
          default ->
              throw new IllegalArgumentException("a kernel takes no " + arguments[i].getClass());
        }
      }
      long queue = device.handleOf(stream);
      Library.Function launch = device.current().launch;
      launch.call(
          function,
          grid.x(),
          grid.y(),
          1,
          grid.threads(),
          1,
          1,
          sharedBytes,
          queue,
          table,
          MemorySegment.NULL);
    }
  }
}
