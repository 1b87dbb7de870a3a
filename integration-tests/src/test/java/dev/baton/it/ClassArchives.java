package dev.baton.it;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The classes that each service loads as it starts, archived once for the slow tests, which start
 * dozens of services. A JVM whose archive is missing or does not fit starts without it.
 */
final class ClassArchives {
  private static final List<String> PROGRAMS = List.of("router", "node");
  private static final Path LIB = Installation.ROOT.resolve("target/baton/lib");
  private static final Path FOLDER =
      Installation.ROOT.resolve("integration-tests/target/classes-jsa");

  private static final boolean WANTED = Boolean.getBoolean("baton.test.archives");

  private static boolean made;

  private ClassArchives() {}

  /** The variables that make services use the archives, and the {@link JitOptions}. */
  static synchronized Map<String, String> variables() {
    if (FOLDER.toString().contains(" ")) {
      return Map.of(); // options are split at spaces
    }
    Map<String, String> variables = JitOptions.variables(JitOptions.DIRECTIVES.toString());
    if (!WANTED) {
      return variables;
    }
    if (!made) {
      made = true;
      make();
    }
    for (String command : List.of("router", "node", "prefill", "decode")) {
      Path archive = archive(PROGRAMS.contains(command) ? command : "node");
      String classes = " -Xlog:cds=off -Xlog:aot=off -XX:SharedArchiveFile=" + archive;
      variables.merge(JitOptions.variable(command), classes, String::concat);
    }
    return variables;
  }

  private static void make() {
    Path lock = LIB.resolveSibling("class-archives.lock"); // test JVMs share the archives
    try (FileChannel file =
            FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock _ = file.lock();
        ServerSocket silentNode = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Files.createDirectories(FOLDER);
      List<Process> rehearsals = new ArrayList<>();
      for (String program : PROGRAMS) {
        if (isStale(archive(program))) {
          rehearsals.add(rehearse(program, silentNode.getLocalPort()));
        }
      }
      for (Process rehearsal : rehearsals) {
        if (!rehearsal.waitFor(Cluster.PATIENCE)) {
          rehearsal.destroyForcibly();
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Process rehearse(String program, int nodePort) throws IOException {
    ProcessBuilder baton =
        Installation.plainBaton(program, "--port=0", "--model=" + Installation.TINY_MODEL);
    baton
        .command()
        .addAll(
            program.equals("router")
                ? List.of("--decode-url=http://127.0.0.1:" + nodePort)
                : List.of("--device=cpu", "--kv-blocks=128", "--threads=1"));
    baton.environment().putAll(JitOptions.variables(JitOptions.DIRECTIVES.toString()));
    String dump = " -Dspring.context.exit=onRefresh -XX:ArchiveClassesAtExit=" + archive(program);
    baton.environment().merge(JitOptions.variable(program), dump, String::concat);
    return baton
        .redirectErrorStream(true)
        .redirectOutput(FOLDER.resolve(program + ".log").toFile())
        .start();
  }

  private static boolean isStale(Path archive) throws IOException {
    try (Stream<Path> jars = Files.list(LIB)) {
      return jars.anyMatch(jar -> jar.toFile().lastModified() >= archive.toFile().lastModified());
    }
  }

  private static Path archive(String program) {
    return FOLDER.resolve(program + ".jsa");
  }
}
