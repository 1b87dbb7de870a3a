package dev.baton.device.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelCacheTest {
  private static final byte[] CODE = new byte[100_000];

  @TempDir Path folder;
  private final AtomicInteger compiled = new AtomicInteger();

  @Test
  void aSecondProcessDoesNotCompileAgain() {
    assertThat(get(folder, "a")).isEqualTo(CODE);
    assertThat(get(folder, "a")).isEqualTo(CODE);

    assertThat(compiled).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 31, 32, 100_031, 100_033})
  void aTornFileIsCompiledAgainAndMended(int bytes) throws IOException {
    get(folder, "a");
    Path file = folder.toFile().listFiles()[0].toPath();
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), bytes));

    assertThat(get(folder, "a")).isEqualTo(CODE);
    assertThat(get(folder, "a")).isEqualTo(CODE);
    assertThat(compiled).hasValue(2);
  }

  @Test
  void aFolderThatCannotBeWrittenCostsOnlyTime() throws IOException {
    Path belowAFile = Files.createFile(folder.resolve("file")).resolve("kernels");

    assertThat(get(belowAFile, "a")).isEqualTo(CODE);
    assertThat(get(belowAFile, "a")).isEqualTo(CODE);
    assertThat(compiled).hasValue(2);
  }

  @Test
  void writersThatMissTogetherLeaveOneWholeFile() {
    Phaser missed = new Phaser(8);
    try (var threads = Executors.newFixedThreadPool(8)) {
      for (int i = 0; i < 8; i++) {
        threads.execute(() ->
            new KernelCache(folder)
                .get(
                    "a",
                    () -> {
                      missed.arriveAndAwaitAdvance();
                      return CODE;
                    }));
      }
    }

    assertThat(folder.toFile().list()).hasSize(1);
    assertThat(get(folder, "a")).isEqualTo(CODE);
    assertThat(compiled).hasValue(0);
  }

  @Test
  void theOldestFilesGoAtTheBound() throws IOException {
    for (int i = 0; i < KernelCache.MAX_FILES; i++) {
      Files.setLastModifiedTime(
          Files.createFile(folder.resolve("old" + i)), FileTime.fromMillis(1000L * (i + 1)));
    }

    get(folder, "a");

    assertThat(folder.toFile().list())
        .hasSize(KernelCache.MAX_FILES)
        .contains("old1")
        .doesNotContain("old0");
  }

  private byte[] get(Path where, String key) {
    return new KernelCache(where)
        .get(
            key,
            () -> {
              compiled.incrementAndGet();
              return CODE;
            });
  }
}
