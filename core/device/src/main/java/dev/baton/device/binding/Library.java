package dev.baton.device.binding;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A vendor's shared library, whose functions all return a status that is 0 for success. */
public final class Library {
  /** A pointer that Java never follows. */
  public static final MemoryLayout HANDLE = JAVA_LONG;

  /** Dl_info, which starts with the file's name. */
  private static final int SYMBOL_INFO_POINTERS = 4;

  private final String file;
  private final SymbolLookup symbols;

  private Library(String file, SymbolLookup symbols) {
    this.file = file;
    this.symbols = symbols;
  }

  /** Loads it for the life of the process. A bare file name searches the loader's own path. */
  public static Optional<Library> load(String file) {
    try {
      return Optional.of(new Library(file, SymbolLookup.libraryLookup(file, Arena.global())));
    } catch (IllegalArgumentException absent) {
      return Optional.empty();
    }
  }

  /** Where the loader found the library that has this symbol. */
  public Path fileOf(String symbol) {
    Linker linker = Linker.nativeLinker();
    MethodHandle dladdr =
        spread(
            linker.defaultLookup().findOrThrow("dladdr"),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(ADDRESS, SYMBOL_INFO_POINTERS);
      invoke("dladdr", dladdr, find(symbol), info);
      return Path.of(text(info.get(ADDRESS, 0)));
    }
  }

  /** Binds a function; {@code explain} puts its status into words. */
  public Function function(String name, IntFunction<String> explain, MemoryLayout... parameters) {
    MethodHandle handle = spread(find(name), FunctionDescriptor.of(JAVA_INT, parameters));
    return new Function(name, List.of(parameters), handle, explain);
  }

  /** Binds a function of the form {@code const char* name(int status)}. */
  public IntFunction<String> statusText(String name) {
    MethodHandle handle = spread(find(name), FunctionDescriptor.of(ADDRESS, JAVA_INT));
    return status -> text((MemorySegment) invoke(name, handle, status));
  }

  /** The handle or size that a call writes through the pointer that it is given. */
  public static long longResult(Consumer<MemorySegment> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      call.accept(result);
      return result.get(JAVA_LONG, 0);
    }
  }

  public static int intResult(Consumer<MemorySegment> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_INT);
      call.accept(result);
      return result.get(JAVA_INT, 0);
    }
  }

  public static String text(MemorySegment pointer) {
    return pointer.address() == 0 ? "unknown" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
  }

  private MemorySegment find(String name) {
    return symbols
        .find(name)
        .orElseThrow(() ->
            new DeviceException(
                "%s lacks %s: CUDA 12 or ROCm 6, or later, is needed".formatted(file, name)));
  }

  private static MethodHandle spread(MemorySegment symbol, FunctionDescriptor signature) {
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

  public record Function(
      String name,
      List<MemoryLayout> parameters,
      MethodHandle handle,
      IntFunction<String> explain) {
    /** Calls it, and throws unless it succeeds. */
    public void call(Object... arguments) {
      check(status(arguments));
    }

    public int status(Object... arguments) {
      return (Integer) invoke(name, handle, arguments);
    }

    public void check(int status) {
      if (status != 0) {
        throw new DeviceException(
            "%s failed: %s (%d)".formatted(name, explain.apply(status), status));
      }
    }
  }
}
