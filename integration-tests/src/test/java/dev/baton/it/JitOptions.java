package dev.baton.it;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * JVM options for the processes under test, which end before most optimized code would pay for its
 * compilation. {@link ReleaseTest} runs them without these.
 */
final class JitOptions {
  /**
   * Keeps C2 to the CPU kernels and the ciphers. A thread waits while its kernel is compiled, or a
   * node's warm-up would spin on a core that the compiler needs.
   */
  static final Path DIRECTIVES =
      Installation.ROOT.resolve("integration-tests/src/test/resources/kernels-only.json");

  /** Where a container mounts {@link #DIRECTIVES}. */
  static final String MOUNTED_DIRECTIVES = "/etc/kernels-only.json";

  private JitOptions() {}

  /** The variable that sets the JVM options of a role, or of the doctor's examiner. */
  static String variable(String program) {
    return "BATON_" + program.toUpperCase(Locale.ROOT) + "_JAVA_OPTS";
  }

  /** For every program, given the path at which it finds {@link #DIRECTIVES}. */
  static Map<String, String> variables(String directives) {
    Map<String, String> variables =
        new HashMap<>(Map.of(variable("router"), "-XX:TieredStopAtLevel=1"));
    for (String program : List.of("node", "prefill", "decode", "examiner")) {
      variables.put(
          variable(program),
          "-XX:+UnlockDiagnosticVMOptions -XX:-DisplayVMOutput -XX:CompilerDirectivesFile="
              + directives);
    }
    return variables;
  }
}
