package dev.baton.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Trust;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the build has made, and what it was made with. */
final class Installation {
  static final Path ROOT = Path.of(System.getProperty("baton.root"));
  static final String TINY_MODEL = ROOT.resolve("testdata/models/llama3").toString();
  static final String CLUSTER_TOKEN = "7e57".repeat(16);
  static final Trust TRUST = Trust.of(CLUSTER_TOKEN, Encryption.ON);
  static final String API_KEY = "key-of-the-test-clients";
  static final String OPERATOR_TOKEN = "token-of-the-test-operator";

  private Installation() {}

  /** The {@code baton} command over the jars of this build. */
  static ProcessBuilder baton(String... arguments) {
    ProcessBuilder baton = plainBaton(arguments);
    baton.environment().putAll(ClassArchives.variables());
    return baton;
  }

  /** The same, with JVMs set up just as a user's are. */
  static ProcessBuilder plainBaton(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(ROOT.resolve("cli/src/archive/bin/baton").toString());
    command.addAll(List.of(arguments));
    ProcessBuilder baton = new ProcessBuilder(command);
    baton.environment().put("BATON_HOME", ROOT.resolve("target/baton").toString());
    baton.environment().put("JAVA_HOME", System.getProperty("java.home"));
    baton.environment().put(ClusterToken.VARIABLE, CLUSTER_TOKEN);
    // As in every Kubernetes pod beside a Service named "baton". It must do no harm.
    baton.environment().put("BATON_PORT", "tcp://127.0.0.1:8000");
    baton.environment().put("BATON_PORT_8000_TCP", "tcp://127.0.0.1:8000");
    return baton;
  }

  /** The pom's. */
  static String version() {
    try {
      String pom = Files.readString(ROOT.resolve("pom.xml"));
      return pom.replaceFirst("(?s).*?<artifactId>baton</artifactId>\\s*<version>(.*?)<.*", "$1");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path newLog(String name) throws IOException {
    Path folder = Files.createDirectories(ROOT.resolve("integration-tests/target"));
    return Files.createTempFile(folder, name + "-", ".log");
  }

  /** Skips the test where there is no UCX, except in CI, where it goes on to fail. */
  static void assumeUcx() {
    assumeTrue(System.getenv("BATON_UCX_LIB") != null || System.getenv("CI") != null, "no UCX");
  }
}
