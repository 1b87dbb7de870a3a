package dev.baton.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JVM loads the library once, so each case has its own. */
class NativeLibraryTest {
  @TempDir Path scratch;

  @Test
  void aCacheThatCannotBeWrittenGivesWayToTheTemporaryFolder() throws Exception {
    Path temporary = Files.createDirectory(scratch.resolve("tmp"));
    assertThat(open(unwritable("cache"), temporary)).endsWith("opened\n");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void withNeitherOneLineGivesTheCauseAndTheCure() throws Exception {
    Path cache = unwritable("cache");
    assertThat(open(cache, unwritable("tmp")).lines().toList().getLast())
        .contains(cache.toString(), "Not a directory", "set DJL_CACHE_DIR");
  }

  /** Even for root. */
  private Path unwritable(String name) throws Exception {
    return Files.createFile(scratch.resolve(name)).resolve("folder");
  }

  private static String open(Path cache, Path temporary) throws Exception {
    ProcessBuilder jvm =
        new ProcessBuilder(
            ProcessHandle.current().info().command().orElseThrow(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            Opener.class.getName(),
            Models.folder("qwen2").path().toString());
    jvm.environment().put("DJL_CACHE_DIR", cache.toString());
    Process process = jvm.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static final class Opener {
    private Opener() {}

    public static void main(String[] args) {
      try (var _ = Tokenizer.open(ModelFolder.open(Path.of(args[0])))) {
        System.out.println("opened");
      } catch (ModelException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
