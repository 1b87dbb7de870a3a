package dev.baton.cli.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The JVMs that the command starts. Each jar in {@code lib/} names its own class path. */
public enum Program {
  ROUTER("baton-router.jar", "dev.baton.router.RouterApplication"),
  NODE("baton-node.jar", "dev.baton.node.NodeApplication"),
  PREFILL("baton-node.jar", "dev.baton.node.NodeApplication"),
  DECODE("baton-node.jar", "dev.baton.node.NodeApplication"),
  EXAMINER("baton-cli.jar", "dev.baton.cli.doctor.Examiner"),
  BENCH("baton-cli.jar", "dev.baton.cli.Baton");

  private static final String IS_BENCH = "baton.bench-jvm";

  private static final List<String> EVERY_JVM =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow",
          GarbageCollector.SERIAL,
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:-UsePerfData",
          // Or loading classes sets off full collections, each a pause of 50 ms or more.
          "-XX:MetaspaceSize=256m",
          "-Xms64m");

  /**
   * Inlining Reactor's long chains of calls gains nothing, and keeps the compiler on a core for
   * many seconds.
   */
  private static final List<String> ROUTER_JVM =
      List.of(
          "-Xmx640m",
          // Malloc's arenas would keep what the tokenizer has freed. Only Linux can trim them.
          "-XX:TrimNativeHeapInterval=5000",
          "-Xlog:trimnative=off",
          "-XX:FreqInlineSize=50",
          "-XX:InlineSmallCode=500",
          "-XX:MaxInlineLevel=6",
          "-XX:CompileThresholdScaling=0.5");

  /**
   * Has the CPU's kernels compiled early, before the JIT turns to the Vector API's fallbacks that
   * they would keep busy. That takes about a quarter off the warm-up. Whatever runs an engine, even
   * a simulated one, needs these, and its JVM then warns of the incubator module.
   */
  public static final List<String> KERNELS =
      List.of(
          "--add-modules=jdk.incubator.vector",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=CompileThresholdScaling,dev.baton.engine.cpu.*::*,0.1");

  /** Weights and KV are outside the heap, which holds little more than token ids. */
  private static final List<String> ENGINE_JVM =
      Stream.concat(Stream.of("-Xmx256m"), KERNELS.stream()).toList();

  /** The router's benchmarks hold the index of a thousand nodes, or a whole simulated cluster. */
  private static final List<String> BENCH_JVM = List.of("-Xmx1g", "-D" + IS_BENCH + "=true");

  private final String jar;
  private final String mainClass;

  Program(String jar, String mainClass) {
    this.jar = jar;
    this.mainClass = mainClass;
  }

  public List<String> command(List<String> arguments) {
    return command(List.of(), arguments);
  }

  /** These options override the program's own, and the environment's override them. */
  public List<String> command(List<String> jvmOptions, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(java()));
    command.addAll(EVERY_JVM);
    command.addAll(
        switch (this) {
          case ROUTER -> ROUTER_JVM;
          case BENCH -> BENCH_JVM;
          case NODE, PREFILL, DECODE, EXAMINER -> ENGINE_JVM;
        });
    if (jar.equals(NODE.jar)) {
      command.add("-Dbaton.command=" + this); // which pins the role, and heads the log lines
    }
    command.addAll(this == BENCH || this == EXAMINER ? jvmOptions : withShortPauses(jvmOptions));
    command.addAll(userOptions());
    command.addAll(List.of("-cp", commandJar().resolveSibling(jar).toString(), mainClass));
    command.addAll(arguments);
    return command;
  }

  /** These options, for a JVM whose pauses would be gaps in streams. */
  public List<String> withShortPauses(List<String> jvmOptions) {
    List<String> given = new ArrayList<>(jvmOptions);
    given.addAll(userOptions());
    given.addAll(optionsIn("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    int cores = Runtime.getRuntime().availableProcessors();
    return Stream.concat(GarbageCollector.concurrent(cores, given).stream(), jvmOptions.stream())
        .toList();
  }

  private List<String> userOptions() {
    return optionsIn("BATON_JAVA_OPTS", "BATON_" + name() + "_JAVA_OPTS");
  }

  private static List<String> optionsIn(String... variables) {
    return Stream.of(variables)
        .map(variable -> System.getenv().getOrDefault(variable, ""))
        .flatMap(Pattern.compile("\\s+")::splitAsStream)
        .filter(option -> !option.isEmpty())
        .toList();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether this JVM is a benchmark's, or has the kernels' module and so can stand in for one. */
  public static boolean canBenchHere() {
    return Boolean.getBoolean(IS_BENCH)
        || ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
  }

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  static Path commandJar() {
    return Path.of(System.getProperty("java.class.path")).toAbsolutePath();
  }
}
