package dev.baton.cli.process;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What a supervisor does on SIGTERM or Ctrl-C. The children that hold requests stop first, in as
 * much time as their own settings give them, and a second signal cuts that short.
 */
public final class Shutdown {
  /** A second signal sooner than this is the first again, as {@code timeout} or sudo repeat it. */
  private static final Duration REPEAT_WINDOW = Duration.ofMillis(500);

  private Shutdown() {}

  /**
   * The nodes serve until the router has gone. It must have {@code baton.supervised} set, and then
   * ends its streams in an error event once its input is closed.
   */
  public static void routerFirst(Supervisor supervisor, String router) {
    install(supervisor, router::equals, Shutdown::closeInput);
  }

  /** All children drain. If they are killed instead, their routers move the streams. */
  public static void drainAll(Supervisor supervisor) {
    install(supervisor, _ -> true, child -> child.toHandle().destroyForcibly());
  }

  private static void install(
      Supervisor supervisor, Predicate<String> first, Consumer<Process> cut) {
    Runnable stop =
        () -> {
          if (supervisor.failedStart().isEmpty()) {
            awaitOrCut(supervisor.beginStop(first), cut);
          }
          supervisor.stop();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "shutdown"));
  }

  private static void awaitOrCut(List<Process> children, Consumer<Process> cut) {
    CompletableFuture<Void> over =
        CompletableFuture.allOf(
            children.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new));
    over.copy().completeOnTimeout(null, REPEAT_WINDOW.toMillis(), TimeUnit.MILLISECONDS).join();
    if (over.isDone()) {
      return;
    }
    List.of("INT", "TERM").forEach(signal -> handle(signal, () -> over.complete(null)));
    System.err.println("baton: stopping once open requests have ended; Ctrl-C again stops at once");
    over.join();
    children.stream().filter(Process::isAlive).forEach(cut);
  }

  private static void closeInput(Process child) {
    try {
      child.getOutputStream().close();
    } catch (IOException e) {
      child.destroyForcibly();
    }
  }

  /** The JDK's only way to see a signal, by reflection because javac warns of every mention. */
  private static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot handle SIG" + name, e);
    }
  }
}
