package dev.baton.model.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class DownloadTest extends HubFixture {
  @Test
  void aConnectionThatKeepsBreakingResumesEachTime() {
    hub.weightsInTransit = bytes -> Arrays.copyOf(bytes, Math.min(bytes.length, 100_000));
    assertWeightsArrive();
    assertThat(hub.weightReads())
        .extracting(MockHub.Request::range)
        .containsExactly(
            null,
            "bytes=100000-",
            "bytes=200000-",
            "bytes=300000-",
            "bytes=400000-",
            "bytes=500000-");
  }

  @Test
  void theNextStartResumesWhereAFailedOneStopped() {
    int size = hub.files.get(WEIGHTS).length;
    hub.weightsInTransit = bytes -> Arrays.copyOf(bytes, bytes.length == size ? 1234 : 0);
    assertRefused(this::resolve, WEIGHTS, "resumes");
    hub.weightsInTransit = bytes -> bytes;
    hub.requests.clear();
    assertWeightsArrive();
    assertThat(hub.weightReads()).extracting(MockHub.Request::range).containsExactly("bytes=1234-");
  }

  @Test
  void aServerWithoutRangesStartsOver() throws IOException {
    leavePartial(Arrays.copyOf(hub.files.get(WEIGHTS), 1234));
    hub.ignoresRanges = true;
    assertWeightsArrive();
    assertThat(hub.weightReads()).hasSize(1);
  }

  @Test
  void aDamagedPartialFileIsDiscarded() throws IOException {
    leavePartial(new byte[1234]);
    assertWeightsArrive();
  }

  @Test
  void damagedBytesNeverEnterTheCache() {
    hub.weightsInTransit =
        bytes -> {
          bytes[5000] ^= 1;
          return bytes;
        };
    assertRefused(this::resolve, WEIGHTS, "damaged");
    assertThat(repository().resolve("blobs").toFile().list())
        .noneMatch(name -> name.startsWith(hub.hash(WEIGHTS)));
  }

  @Test
  void smallFilesAreCheckedByGitsBlobId() throws IOException {
    Path file = Files.writeString(home.resolve("hello"), "hello\n");
    var remote = new RemoteFile("hello", hub.commit, "ce013625030ba8dba906f756967f9e9ca394464a", 6);
    assertThat(remote.matches(file)).isTrue();
    assertThat(remote.matches(Files.writeString(file, "jello\n"))).isFalse();
  }

  @Test
  void progressRisesAndReachesTheTotalOnce() {
    List<Long> seen = new ArrayList<>();
    Hub.Progress progress =
        (file, done, _) -> {
          if (file.equals(WEIGHTS)) {
            seen.add(done);
          }
        };
    Hub.fromEnvironment(environment).resolve(MockHub.ID, "main", Hub.Files.ALL, progress);
    assertThat(seen)
        .isSorted()
        .doesNotHaveDuplicates()
        .startsWith(0L)
        .endsWith((long) hub.files.get(WEIGHTS).length);
  }

  @Test
  void processesAndThreadsThatStartTogetherFetchTheWeightsOnce() throws Exception {
    List<Callable<Path>> fetchers =
        List.of(
            this::resolveInAnotherProcess,
            this::resolveInAnotherProcess,
            this::resolve,
            this::resolve);
    // Holds the first download back until both processes and a thread want the weights too.
    hub.weightsInTransit =
        bytes -> {
          await()
              .atMost(Duration.ofMinutes(2))
              .until(() ->
                  hub.requests.stream()
                          .filter(request ->
                              request.file().equals(WEIGHTS) && request.method().equals("HEAD"))
                          .count()
                      >= 3);
          return bytes;
        };
    environment.put("HF_HUB_DOWNLOAD_TIMEOUT", "120");
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Path> snapshot : threads.invokeAll(fetchers)) {
        assertThat(snapshot.get().resolve(WEIGHTS)).hasBinaryContent(hub.files.get(WEIGHTS));
      }
    }
    assertThat(hub.weightReads()).hasSize(1);
  }

  /** The other process. */
  public static void main(String[] arguments) {
    System.out.println(
        Hub.fromEnvironment(System.getenv())
            .resolve(MockHub.ID, "main", Hub.Files.ALL, (_, _, _) -> {}));
  }

  private Path resolveInAnotherProcess() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var builder =
        new ProcessBuilder(
            java, "-cp", System.getProperty("java.class.path"), DownloadTest.class.getName());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    List<String> output = process.inputReader().readAllLines();
    assertThat(process.waitFor()).as("%s", output).isZero();
    return Path.of(output.getLast());
  }

  private void leavePartial(byte[] bytes) throws IOException {
    Path blobs = Files.createDirectories(repository().resolve("blobs"));
    Files.write(blobs.resolve(hub.hash(WEIGHTS) + ".baton.incomplete"), bytes);
  }

  private void assertWeightsArrive() {
    assertThat(resolve().resolve(WEIGHTS)).hasBinaryContent(hub.files.get(WEIGHTS));
  }
}
