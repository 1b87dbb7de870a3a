package dev.baton.device.compiler;

import static dev.baton.device.binding.Library.HANDLE;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Library.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/** NVRTC or hiprtc, in this process. They need neither a GPU nor a driver. */
final class Rtc {
  private final DeviceKind kind;
  private final Function create;
  private final Function compile;
  private final Function logSize;
  private final Function log;
  private final Function codeSize;
  private final Function code;
  private final Function destroy;

  Rtc(DeviceKind kind, Library library) {
    this.kind = kind;
    String rtc = name(kind);
    String format = kind == DeviceKind.CUDA ? "CUBIN" : "Code";
    IntFunction<String> explain = library.statusText(rtc + "GetErrorString");
    create =
        library.function(
            rtc + "CreateProgram", explain, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS);
    compile = library.function(rtc + "CompileProgram", explain, HANDLE, JAVA_INT, ADDRESS);
    logSize = library.function(rtc + "GetProgramLogSize", explain, HANDLE, ADDRESS);
    log = library.function(rtc + "GetProgramLog", explain, HANDLE, ADDRESS);
    codeSize = library.function(rtc + "Get" + format + "Size", explain, HANDLE, ADDRESS);
    code = library.function(rtc + "Get" + format, explain, HANDLE, ADDRESS);
    destroy = library.function(rtc + "DestroyProgram", explain, ADDRESS);
  }

  static Rtc load(DeviceKind kind, Path file) {
    return new Rtc(
        kind,
        Library.load(file.toString())
            .orElseThrow(() -> new DeviceException("cannot load " + file)));
  }

  /** Which also starts its functions' names. */
  static String name(DeviceKind kind) {
    return kind == DeviceKind.CUDA ? "nvrtc" : "hiprtc";
  }

  static List<String> options(DeviceKind kind, String architecture) {
    return kind == DeviceKind.CUDA
        ? List.of("--gpu-architecture=" + architecture, "--std=c++17")
        : List.of("--offload-arch=" + architecture, "-std=c++17", "-O3");
  }

  /**
   * Compiles to machine code, which, unlike PTX, also loads on a driver of an older minor release.
   */
  byte[] compile(String source, String architecture) {
    List<String> options = options(kind, architecture);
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
              new String(read(program, logSize, log, arena), UTF_8).replace("\0", ""));
        }
        return read(program, codeSize, code, arena);
      } finally {
        destroy.call(holder);
      }
    }
  }

  private static byte[] read(long program, Function size, Function content, Arena arena) {
    MemorySegment bytes = arena.allocate(Library.longResult(result -> size.call(program, result)));
    content.call(program, bytes);
    return bytes.toArray(JAVA_BYTE);
  }
}
