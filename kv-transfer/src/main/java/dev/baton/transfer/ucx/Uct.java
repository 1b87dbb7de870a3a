package dev.baton.transfer.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.Stream;

/**
 * A scope for rare calls into UCX, whose arguments are pointers and ints. Closing it releases what
 * they made, last first.
 */
final class Uct implements AutoCloseable {
  /** An array that UCX allocated. */
  record Array(MemorySegment start, int count) {
    Stream<MemorySegment> elements(long bytesEach) {
      return start
          .reinterpret(count * bytesEach)
          .elements(MemoryLayout.sequenceLayout(bytesEach, JAVA_BYTE));
    }
  }

  final Arena arena = Arena.ofConfined();
  private final Deque<Runnable> releases = new ArrayDeque<>();

  /** Calls a function that returns a status, and throws unless that is success. */
  static void check(String function, Object... arguments) {
    int status = (byte) call(JAVA_BYTE, function, arguments);
    if (status != 0) {
      throw new TransferException(
          Fault.NO_LIBRARY, function + " failed: " + text("ucs_status_string", status));
    }
  }

  /** Calls a function that returns a string. */
  static String text(String function, Object... arguments) {
    MemorySegment text = (MemorySegment) call(ADDRESS, function, arguments);
    return text.reinterpret(Long.MAX_VALUE).getString(0);
  }

  /** Calls a function that hands out an object through one more argument. */
  MemorySegment make(String function, String release, Object... arguments) {
    MemorySegment out = arena.allocate(ADDRESS);
    check(function, append(arguments, out));
    return owned(out, release);
  }

  /** Calls a function that hands out an array and its length through two more arguments. */
  Array list(String function, String release, Object... arguments) {
    MemorySegment out = arena.allocate(ADDRESS);
    MemorySegment count = arena.allocate(JAVA_INT);
    check(function, append(arguments, out, count));
    return new Array(owned(out, release), count.get(JAVA_INT, 0));
  }

  @Override
  public void close() {
    try (arena) {
      releases.forEach(Runnable::run);
    }
  }

  private MemorySegment owned(MemorySegment out, String release) {
    MemorySegment made = out.get(ADDRESS, 0);
    // It returns nothing, and a result register that is never read does no harm.
    releases.push(() -> call(JAVA_BYTE, release, made));
    return made;
  }

  private static Object[] append(Object[] first, Object... rest) {
    return Stream.concat(Arrays.stream(first), Arrays.stream(rest)).toArray();
  }

  private static Object call(MemoryLayout result, String function, Object... arguments) {
    MemoryLayout[] layouts =
        Arrays.stream(arguments)
            .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
            .toArray(MemoryLayout[]::new);
    try {
      // A library's handle also finds the symbols of those that it needs: libuct and libucs.
      return Linker.nativeLinker()
          .downcallHandle(
              UcxLibrary.ucp().findOrThrow(function), FunctionDescriptor.of(result, layouts))
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new TransferException(Fault.NO_LIBRARY, "cannot call " + function + ": " + e, e);
    }
  }
}
