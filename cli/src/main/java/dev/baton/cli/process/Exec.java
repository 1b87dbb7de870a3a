package dev.baton.cli.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The things that a launcher needs and {@link ProcessBuilder} cannot do. */
public final class Exec {
  private static final int PR_SET_PDEATHSIG = 1;
  private static final long SIGKILL = 9;
  private static final int SIGINT = 2;
  private static final long SIG_IGN = 1;

  private Exec() {}

  /** Sets a variable for the program that will take this process's place. */
  public static void setVariable(String name, String value) {
    try (Arena arena = Arena.ofConfined()) {
      FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT);
      call("setenv", signature, arena.allocateFrom(name), arena.allocateFrom(value), 1);
    }
  }

  /** Never returns. The first word is the path of a program. */
  public static void replaceThisProcess(List<String> command) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocate(ADDRESS, command.size() + 1L);
      for (int i = 0; i < command.size(); i++) {
        words.setAtIndex(ADDRESS, i, arena.allocateFrom(command.get(i)));
      }
      FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
      call("execv", signature, words.get(ADDRESS, 0), words);
    }
    throw new IllegalStateException("cannot run " + command.getFirst());
  }

  /**
   * Wraps a command so that, on Linux, it dies with the thread that starts it. Then not even a
   * SIGKILL to the supervisor leaves a node behind. It also ignores the Ctrl-C that a terminal
   * sends to the whole process group, so that the supervisor decides who stops first.
   */
  static List<String> tethered(List<String> command) {
    if (!System.getProperty("os.name").equals("Linux")) {
      return command;
    }
    List<String> wrapped =
        new ArrayList<>(
            List.of(
                Program.java(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                Program.commandJar().toString(),
                Exec.class.getName(),
                Long.toString(ProcessHandle.current().pid())));
    wrapped.addAll(command);
    return wrapped;
  }

  /** The other end of {@link #tethered}: the supervisor's pid, then the command. */
  public static void main(String[] args) {
    call("prctl", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG), PR_SET_PDEATHSIG, SIGKILL);
    call("signal", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG), SIGINT, SIG_IGN);
    long parent = ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L);
    if (parent == Long.parseLong(args[0])) { // or it died before the tether held
      replaceThisProcess(List.of(args).subList(1, args.length));
    }
  }

  private static void call(String function, FunctionDescriptor signature, Object... arguments) {
    Linker linker = Linker.nativeLinker();
    try {
      linker
          .downcallHandle(linker.defaultLookup().findOrThrow(function), signature)
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + function, e);
    }
  }
}
