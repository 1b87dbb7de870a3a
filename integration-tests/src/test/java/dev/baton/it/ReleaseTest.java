package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The release archive, unpacked outside the checkout, serving the default model. */
@EnabledOnOs(OS.LINUX)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("alone") // it watches the whole host's shared memory
@Tag("slow")
class ReleaseTest {
  private static final long MIB = 1 << 20;
  private static final long WEIGHT_BYTES = 269_030_016;

  /** 30 layers of keys and values, 3 heads of 64, 64 tokens, 2 bytes each. */
  private static final long BLOCK_BYTES = 30L * 2 * 3 * 64 * 64 * 2;

  private static final int POOL_BLOCKS = 64;

  @TempDir private static Path elsewhere;
  @AutoClose private static Cluster cluster;
  private static List<String> sharedMemoryBefore;

  @BeforeAll
  static void start() throws Exception {
    Installation.assumeUcx();
    sharedMemoryBefore = sharedMemory();
    try (var archives = Files.newDirectoryStream(Installation.ROOT.resolve("target"), "*.tar.gz")) {
      String archive = archives.iterator().next().toString();
      run("tar", "-xzf", archive, "--strip-components=1", "-C", elsewhere.toString());
    }
    // A process group of its own with SIGINT restored, as a terminal would give it.
    ProcessBuilder baton =
        new ProcessBuilder(
                "setsid",
                "env",
                "--default-signal=INT",
                "--unset=JAVA_HOME",
                "--unset=BATON_UCX_LIB",
                "./baton",
                "up",
                "--port=0",
                "--device=cpu",
                "--disaggregate=always",
                "--path=direct",
                "--kv-blocks=" + POOL_BLOCKS)
            .directory(elsewhere.toFile());
    cluster = new Cluster(baton);
  }

  @Test
  @Order(1)
  void aChatIsAnsweredByTwoProcessesWithUcxBetweenThem() {
    Map<String, String> question =
        Map.of("role", "user", "content", "What is the capital of France?");
    Completion answer =
        cluster.complete(Map.of("messages", List.of(question), "temperature", 0)).join();

    assertThat(answer.body().at("/choices/0/message/content").asString()).contains("Paris");
    assertThat(answer.finishReason()).isEqualTo("stop");
    JsonNode prefill = cluster.node(answer.servedBy("prefill"));
    JsonNode decode = cluster.node(answer.servedBy("decode"));
    assertThat(prefill.required("pid")).isNotEqualTo(decode.required("pid"));
    assertThat(prefill.required("promptTokensComputed").asInt())
        .isEqualTo(answer.body().at("/usage/prompt_tokens").asInt());
    assertThat(decode.required("promptTokensComputed").asInt()).isZero();
    JsonNode link = cluster.links().getFirst();
    assertThat(link.required("transport").asString()).as(link.toString()).isEqualTo("cma");
    assertThat(link.required("bytes").asLong()).isEqualTo(BLOCK_BYTES);
    assertThat(cluster.get("/health").statusCode()).isEqualTo(200);
    assertThat(cluster.get("/metrics").body()).contains("transport=\"cma\"");
  }

  @Test
  void itHasTheChartAndTheManual() {
    assertThat(elsewhere.resolve("helm/baton/Chart.yaml")).isRegularFile();
    assertThat(elsewhere.resolve("docs/vllm.md")).isRegularFile();
  }

  @Test
  void everyProcessRunsOnTheArchivesOwnJavaAndUcx() throws IOException {
    assertThat(cluster.supervisor.descendants().map(child -> child.info().command().orElseThrow()))
        .hasSize(3)
        .containsOnly(elsewhere.toRealPath().resolve("runtime/bin/java").toString());
    long decode = cluster.nodes("decode").getFirst().required("pid").asLong();
    assertThat(Files.readAllLines(Path.of("/proc/" + decode + "/maps")))
        .filteredOn(line -> line.contains("/libuc"))
        .isNotEmpty()
        .allMatch(line -> line.contains(elsewhere.getFileName().toString()));
  }

  @Test
  void sixteenRequestsAtOnceEqualOneIdleNodesWithinTheMemoryLimit() throws Exception {
    List<Map<String, Object>> requests =
        IntStream.range(0, 16).mapToObj(i -> request(prompt(i % 3, 10 + 11 * i), 12)).toList();
    List<CompletableFuture<Completion>> answers = requests.stream().map(cluster::complete).toList();
    answers.forEach(CompletableFuture::join);

    try (Cluster single = Cluster.up("--prefill=0", "--max-num-batched-tokens=512")) {
      for (int i = 0; i < requests.size(); i++) {
        assertThat(answers.get(i).join().content())
            .isEqualTo(single.complete(requests.get(i)).join().content());
      }
    }
    for (JsonNode node : cluster.nodes()) {
      assertThat(peakResidentBytes(node.required("pid").asLong()))
          .isLessThan(WEIGHT_BYTES + POOL_BLOCKS * BLOCK_BYTES + 600 * MIB);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatLeavesDuringPrefillFreesBothNodes(boolean stream) throws IOException {
    long before = cluster.total("prefill", "promptTokensComputed");
    try (Socket _ = send(request(prompt(stream ? 7 : 8, 3900), 100), stream)) {
      await().atMost(Cluster.PATIENCE).until(() -> cluster.total("prefill", "running") == 1);
      assertThat(cluster.total("decode", "running")).isEqualTo(1);
    }

    cluster.awaitClean();
    assertThat(cluster.total("prefill", "promptTokensComputed") - before).isLessThan(3900);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatLeavesDuringDecodeFreesItsNode(boolean stream) throws IOException {
    long before = cluster.total("decode", "tokensGenerated");
    try (Socket _ = send(request(prompt(9, 10), 4000), stream)) {
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> cluster.total("decode", "tokensGenerated") > before);
    }

    cluster.awaitClean();
    assertThat(cluster.total("decode", "tokensGenerated") - before).isLessThan(2000);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void ctrlCLeavesNoProcessAndNoSharedMemory() throws Exception {
    List<ProcessHandle> children = cluster.supervisor.descendants().toList();

    run("sh", "-c", "kill -INT -" + cluster.supervisor.pid());

    assertThat(cluster.supervisor.waitFor(Cluster.PATIENCE)).isTrue();
    assertThat(children).hasSize(3).noneMatch(ProcessHandle::isAlive);
    assertThat(sharedMemory()).isSubsetOf(sharedMemoryBefore);
    assertThat(cluster.output()).doesNotContain("restarting", "Exception");
  }

  /** Over a bare socket, so that closing it is all that the router sees of the client's going. */
  private static Socket send(Map<String, Object> request, boolean stream) throws IOException {
    request.put("stream", stream);
    String body = Wire.JSON.writeValueAsString(request);

    Socket socket = new Socket(cluster.url.getHost(), cluster.url.getPort());
    socket
        .getOutputStream()
        .write(
            "POST /v1/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(body.length(), body)
                .getBytes(StandardCharsets.UTF_8));
    return socket;
  }

  private static long peakResidentBytes(long pid) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
        .findFirst()
        .orElseThrow();
  }

  /** POSIX segments by name, and System V segments by key and id. */
  private static List<String> sharedMemory() throws IOException {
    List<String> segments = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("/dev/shm"))) {
      files.map(Path::toString).forEach(segments::add);
    }
    for (String line : Files.readAllLines(Path.of("/proc/sysvipc/shm"))) {
      segments.add(line.strip().replaceAll("(\\S+\\s+\\S+).*", "$1"));
    }
    return segments;
  }

  private static void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
