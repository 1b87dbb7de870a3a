package dev.baton.device.cuda;

import static dev.baton.device.cuda.Library.HANDLE;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import dev.baton.device.cuda.Library.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;

/** NVIDIA's run-time compiler. It needs neither a GPU nor a driver. */
public final class Nvrtc {
  private final Function create;
  private final Function compile;
  private final Function logSize;
  private final Function log;
  private final Function cubinSize;
  private final Function cubin;
  private final Function destroy;

  /**
   * Loads the compiler of this major release of CUDA, or of an earlier one.
   *
   * @throws DeviceException saying what to install
   */
  public Nvrtc(int newestRelease) {
    Library library = Library.ofToolkit("nvrtc", "nvidia-cuda-nvrtc", newestRelease);
    IntFunction<String> explain = library.statusText("nvrtcGetErrorString");
    create =
        library.function(
            "nvrtcCreateProgram", explain, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS);
    compile = library.function("nvrtcCompileProgram", explain, HANDLE, JAVA_INT, ADDRESS);
    logSize = library.function("nvrtcGetProgramLogSize", explain, HANDLE, ADDRESS);
    log = library.function("nvrtcGetProgramLog", explain, HANDLE, ADDRESS);
    cubinSize = library.function("nvrtcGetCUBINSize", explain, HANDLE, ADDRESS);
    cubin = library.function("nvrtcGetCUBIN", explain, HANDLE, ADDRESS);
    destroy = library.function("nvrtcDestroyProgram", explain, ADDRESS);
  }

  /**
   * Compiles to machine code, which, unlike PTX, also loads on a driver of an older minor release.
   *
   * @param capability such as 90 for compute capability 9.0
   */
  public byte[] compile(String source, int capability) {
    List<String> options = List.of("--gpu-architecture=sm_" + capability, "--std=c++17");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment holder = arena.allocate(JAVA_LONG);
      create.call(holder, arena.allocateFrom(source), NULL, 0, NULL, NULL);
      long program = holder.get(JAVA_LONG, 0);
      try {
        MemorySegment pointers = arena.allocate(ADDRESS, options.size());
        for (int i = 0; i < options.size(); i++) {
          pointers.setAtIndex(ADDRESS, i, arena.allocateFrom(options.get(i)));
        }
        if (compile.status(program, options.size(), pointers) != 0) {
          throw new DeviceException(
              "NVRTC cannot compile for sm_%d:%n%s"
                  .formatted(capability, read(program, logSize, log, arena).getString(0)));
        }
        return read(program, cubinSize, cubin, arena).toArray(JAVA_BYTE);
      } finally {
        destroy.call(holder);
      }
    }
  }

  private static MemorySegment read(long program, Function size, Function content, Arena arena) {
    MemorySegment bytes = arena.allocate(Library.longResult(result -> size.call(program, result)));
    content.call(program, bytes);
    return bytes;
  }
}
