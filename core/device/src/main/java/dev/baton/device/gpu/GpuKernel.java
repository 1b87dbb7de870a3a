package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;
import dev.baton.device.TensorMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A function of a loaded module. */
record GpuKernel(GpuDevice device, long function, int sharedBytes, boolean overlaps)
    implements Kernel {

  @Override
  public Kernel overlapping() {
    boolean can =
        device.isHopper() && device.current() instanceof Cuda cuda && cuda.overlapsInGraphs();
    return new GpuKernel(device, function, sharedBytes, can);
  }

  @Override
  public Kernel overlappingBesideSharedMemory() {
    if (device.isHopper() && device.current() instanceof Cuda cuda) {
      cuda.preferSharedMemory(function);
    }
    return overlapping();
  }

  @Override
  public void launch(Stream stream, Grid grid, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment table = table(arena, arguments);
      long queue = device.handleOf(stream);
      Driver driver = device.current();
      if (overlaps && driver instanceof Cuda cuda) {
        MemorySegment config = LaunchConfig.overlapping(arena, grid, sharedBytes, queue);
        cuda.launchWithConfig.call(config, function, table, MemorySegment.NULL);
      } else {
        driver.launch.call(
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

  /** A pointer to each value, then the numbers in 8 bytes each. The driver copies them at once. */
  private MemorySegment table(Arena arena, Object[] arguments) {
    MemorySegment table = arena.allocate(JAVA_LONG, 2L * arguments.length);
    for (int i = 0; i < arguments.length; i++) {
      long offset = (long) (arguments.length + i) * Long.BYTES;
      table.setAtIndex(JAVA_LONG, i, table.address() + offset);
      switch (arguments[i]) {
        case Integer value -> table.set(JAVA_INT, offset, value);
        case Float value -> table.set(JAVA_FLOAT, offset, value);
        case Long value -> table.set(JAVA_LONG, offset, value);
        case TensorMap map when device.current() instanceof Cuda cuda ->
            table.setAtIndex(JAVA_LONG, i, cuda.encode(map, arena).address());
        default ->
            throw new IllegalArgumentException("a kernel takes no " + arguments[i].getClass());
      }
    }
    return table;
  }
}
