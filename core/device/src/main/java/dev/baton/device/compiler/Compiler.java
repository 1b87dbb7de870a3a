package dev.baton.device.compiler;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.binding.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A vendor's compiler, behind the cache on disk. Any thread may call it. */
public final class Compiler {
  /** A model's kernels take seconds. */
  private static final Duration DEADLINE = Duration.ofMinutes(5);

  private final DeviceKind kind;
  private final Path library;
  private final KernelCache cache;

  /**
   * Finds the compiler for a driver of this major release.
   *
   * @throws DeviceException saying what to install
   */
  public Compiler(Toolkit toolkit, int release) {
    kind = toolkit.kind();
    library = toolkit.compiler(release).fileOf(Rtc.name(kind) + "CompileProgram");
    String home = toolkit.variable("HOME").orElse(System.getProperty("user.home"));
    cache =
        new KernelCache(
            Path.of(
                toolkit.variable("XDG_CACHE_HOME").orElse(home + "/.cache"), "baton", "kernels"));
  }

  /**
   * Gives machine code for an architecture such as {@code sm_90} or {@code gfx942}.
   *
   * @throws DeviceException with the compiler's log, or saying how it ended
   */
  public byte[] compile(String source, String architecture) {
    String key = String.join("\n", identity(), Rtc.options(kind, architecture).toString(), source);
    return cache.get(
        key,
        () ->
            CompilerProcess.canStart()
                ? new CompilerProcess(kind, library, architecture).compile(source, DEADLINE)
                : Rtc.load(kind, library).compile(source, architecture));
  }

  /** The file's real name holds the build's number, which the compilers' own versions leave out. */
  private String identity() {
    try {
      return library.toRealPath().getFileName() + " " + Files.size(library);
    } catch (IOException e) {
      throw new DeviceException("cannot read " + library, e);
    }
  }
}
