package dev.baton.device.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** One of NVIDIA's shared libraries, whose functions all return a status that is 0 for success. */
final class Library {
  /** A pointer that Java never follows. */
  static final MemoryLayout HANDLE = JAVA_LONG;

  private final SymbolLookup symbols;

  private Library(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /** Loads the first of these files that can be found, for the life of the process. */
  static Optional<Library> find(List<String> files) {
    return candidates(files, System.getenv()).stream()
        .flatMap(candidate -> load(candidate).stream())
        .findFirst();
  }

  /** Loads a part of the CUDA toolkit, of a release that the driver can run. */
  static Library ofToolkit(String name, String wheel, int newestRelease) {
    List<String> files =
        List.of(13, 12).stream()
            .filter(release -> release <= newestRelease)
            .map(release -> "lib%s.so.%d".formatted(name, release))
            .toList();
    return find(files)
        .orElseThrow(() ->
            new DeviceException(
                "cannot load %s. Install the CUDA toolkit or pip's %s"
                        .formatted(String.join(" or ", files), wheel)
                    + " and, unless it is in /usr/local/cuda or on the loader's path, set"
                    + " CUDA_HOME or list its folders in BATON_CUDA_LIB; or run with --device cpu"));
  }

  /** What to give the loader, in order. A bare file name searches the loader's own path. */
  static List<String> candidates(List<String> files, Map<String, String> environment) {
    List<String> folders = new ArrayList<>();
    Arrays.stream(environment.getOrDefault("BATON_CUDA_LIB", "").split(File.pathSeparator))
        .filter(folder -> !folder.isEmpty())
        .forEach(folders::add);
    folders.add("");
    String home = environment.getOrDefault("CUDA_HOME", "");
    if (!home.isEmpty()) {
      folders.addAll(List.of(home + "/lib64", home + "/lib"));
    }
    folders.add("/usr/local/cuda/lib64");
    return folders.stream()
        .flatMap(folder -> files.stream().map(file -> Path.of(folder, file).toString()))
        .toList();
  }

  private static Optional<Library> load(String file) {
    try {
      return Optional.of(new Library(SymbolLookup.libraryLookup(file, Arena.global())));
    } catch (IllegalArgumentException absent) {
      return Optional.empty();
    }
  }

  /** Binds a function; {@code explain} puts its status into words. */
  Function function(String name, IntFunction<String> explain, MemoryLayout... parameters) {
    return new Function(name, bind(name, FunctionDescriptor.of(JAVA_INT, parameters)), explain);
  }

  /** Binds a function of the form {@code const char* name(int status)}. */
  IntFunction<String> statusText(String name) {
    MethodHandle handle = bind(name, FunctionDescriptor.of(ADDRESS, JAVA_INT));
    return status -> text((MemorySegment) invoke(name, handle, status));
  }

  /** The handle or size that a call writes through the pointer that it is given. */
  static long longResult(Consumer<MemorySegment> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      call.accept(result);
      return result.get(JAVA_LONG, 0);
    }
  }

  static int intResult(Consumer<MemorySegment> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_INT);
      call.accept(result);
      return result.get(JAVA_INT, 0);
    }
  }

  static String text(MemorySegment pointer) {
    return pointer.address() == 0 ? "unknown" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
  }

  private MethodHandle bind(String name, FunctionDescriptor signature) {
    MemorySegment symbol =
        symbols
            .find(name)
            .orElseThrow(() -> new DeviceException(name + " is missing: CUDA 12 or 13 is needed"));
    return Linker.nativeLinker()
        .downcallHandle(symbol, signature)
        .asSpreader(Object[].class, signature.argumentLayouts().size())
        .asType(MethodType.methodType(Object.class, Object[].class));
  }

  private static Object invoke(String name, MethodHandle handle, Object... arguments) {
    try {
      return (Object) handle.invokeExact(arguments);
    } catch (Throwable e) {
      throw new DeviceException("cannot call " + name, e);
    }
  }

  record Function(String name, MethodHandle handle, IntFunction<String> explain) {
    /** Calls it, and throws unless it succeeds. */
    void call(Object... arguments) {
      check(status(arguments));
    }

    int status(Object... arguments) {
      return (Integer) invoke(name, handle, arguments);
    }

    void check(int status) {
      if (status != 0) {
        throw new DeviceException(
            "%s failed: %s (%d)".formatted(name, explain.apply(status), status));
      }
    }
  }
}
