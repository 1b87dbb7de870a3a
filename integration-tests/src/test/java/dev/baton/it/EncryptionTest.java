package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.it.Hosts.Host;
import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Trust;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the network sees of a cluster on two hosts, and what a stranger on it gets. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class EncryptionTest {
  private static final String TOKEN = "a-token-that-a-person-chose";
  private static final String PROMPT =
      "The key to the safe is under the third flowerpot. ".repeat(4);
  private static final String ROUTER = "http://127.0.0.1:8000";
  private static final String PREFILL = "http://10.0.0.1:8100";
  private static final String NEAR_DECODE = "http://10.0.0.1:8200";
  private static final String FAR_DECODE = "http://10.0.0.2:8200";

  @AutoClose private Hosts hosts;
  private Host near;
  private Host far;
  private Path log;
  private Process prefill;

  @BeforeEach
  void connectHosts(@TempDir Path folder) throws Exception {
    hosts = new Hosts(folder, 2);
    near = hosts.at("10.0.0.1");
    far = hosts.at("10.0.0.2");
    log = Installation.newLog("encryption");
  }

  @Test
  void aRequestAndADrainShowNothingToTheNetworkAndAStrangerGetsNothing() throws Exception {
    startNode(near, "decode", 8200, Encryption.ON);
    startCluster(Encryption.ON, FAR_DECODE + "," + NEAR_DECODE);
    awaitCluster(
        cluster -> links(cluster, link -> link.path("state").asString().equals("open")) == 2);
    assertThat(near.listeners())
        .containsExactlyInAnyOrder(
            "127.0.0.1:8000", "10.0.0.1:8100", "10.0.0.1:8101", "10.0.0.1:8200", "10.0.0.1:8201");
    assertThat(far.listeners()).containsExactlyInAnyOrder("10.0.0.2:8200", "10.0.0.2:8201");
    assertStrangersGetNothing();

    command(node(cluster(), NEAR_DECODE), "cordon");
    serveWithAHandOff();
    moveStreamsFromFarToNear();

    String packets = hosts.captured();
    assertThat(packets.contains(TOKEN)).as("the token").isFalse();
    assertThat(packets.contains("flowerpot")).as("the prompt").isFalse();
    assertThat(packets.contains(promptIds())).as("the prompt's ids").isFalse();
    assertThat(packets.contains(Wire.GENERATE)).as("an order").isFalse();
    assertThat(KvSearch.matches(packets, prefill)).isZero();
    assertThat(get("/admin/cluster") + get("/admin/requests") + Files.readString(log))
        .as("no token and no link's secret")
        .doesNotContain(TOKEN)
        .doesNotContainPattern("\\d [0-9a-f]{64}");
    assertThat(get("/metrics")).doesNotContain("flowerpot").doesNotContainPattern("[0-9a-f]{32}");
  }

  @Test
  void withEncryptionOffTheSameSearchFindsThePromptAndKvButStillNoToken() throws Exception {
    startCluster(Encryption.OFF, FAR_DECODE);
    awaitCluster(
        cluster -> links(cluster, link -> link.path("state").asString().equals("open")) == 1);

    serveWithAHandOff();

    String packets = hosts.captured();
    assertThat(packets.contains(promptIds())).as("the prompt's ids").isTrue();
    assertThat(KvSearch.matches(packets, prefill)).isGreaterThan(1000);
    assertThat(packets.contains(Trust.of(TOKEN, Encryption.OFF).header().orElseThrow())).isTrue();
    assertThat(packets.contains(TOKEN)).as("the token").isFalse();
    assertThat(far.run("curl", "-s", PREFILL + LeaseRoutes.CARD)).contains(ClusterToken.VARIABLE);
  }

  private void assertStrangersGetNothing() throws Exception {
    for (String port : near.listeners().stream().filter(at -> at.startsWith("10.")).toList()) {
      for (String scheme : List.of("http://", "https://")) {
        String ask =
            "curl -sk --http0.9 -m 60 -H 'Authorization: Bearer another' %s || true"
                .formatted(scheme + port + LeaseRoutes.CARD);
        assertThat(far.run("sh", "-c", ask))
            .as(scheme + port)
            .doesNotContainPattern("[0-9a-f]{12}")
            .hasSizeLessThan(200);
      }
    }
    assertThat(far.run("curl", "-sf", PREFILL + Wire.READY)).contains("ready");

    ProcessBuilder doctor = Installation.baton("doctor", "--peer=" + PREFILL);
    doctor.environment().put(ClusterToken.VARIABLE, "another");
    assertThat(far.start(doctor).errorReader(UTF_8).lines().collect(joining()))
        .contains("asks for the cluster token");
  }

  private void serveWithAHandOff() throws Exception {
    near.run(post("/v1/completions", Map.of("prompt", PROMPT, "max_tokens", 4)));
    awaitCluster(cluster -> links(cluster, link -> link.path("bytes").asLong() > 0) == 1);
  }

  /** The answers are so many and so long that they outlast the start of the drain. */
  private void moveStreamsFromFarToNear() throws Exception {
    Map<String, Object> request =
        Map.of("prompt", PROMPT, "n", 32, "max_tokens", 1800, "ignore_eos", true, "stream", true);
    JsonNode leaving = node(cluster(), FAR_DECODE);
    JsonNode staying = node(cluster(), NEAR_DECODE);
    Process client =
        near.start(
            new ProcessBuilder(post("/v1/completions", request)).redirectOutput(Redirect.DISCARD));
    awaitCluster(cluster -> node(cluster, FAR_DECODE).path("tokensGenerated").asLong() > 200);
    command(staying, "uncordon");
    command(leaving, "drain");
    Predicate<JsonNode> hasMovedKv =
        link -> link.path("from").equals(leaving.get("id")) && link.path("bytes").asLong() > 0;
    awaitCluster(cluster -> links(cluster, hasMovedKv) == 1);
    client.destroy(); // or the rest of the answers would keep both cores busy
  }

  private void startCluster(Encryption encryption, String decodeUrls) throws IOException {
    prefill = startNode(near, "prefill", 8100, encryption);
    startNode(far, "decode", 8200, encryption);
    String flags =
        "router --disaggregate=always --prefill-url=%s --decode-url=%s"
            .formatted(PREFILL, decodeUrls);
    start(near, encryption, flags);
  }

  private Process startNode(Host host, String role, int port, Encryption encryption)
      throws IOException {
    String flags =
        "%s --host=%s --port=%d --kv-port=%d --device=cpu --threads=1 --kv-blocks=1024 --lease-term=2m"
            .formatted(role, host.address, port, port + 1);
    return start(host, encryption, flags);
  }

  private Process start(Host host, Encryption encryption, String flags) throws IOException {
    ProcessBuilder baton = Installation.baton(flags.split(" "));
    baton.environment().put("BATON_MODEL", Installation.TINY_MODEL);
    baton.environment().put(ClusterToken.VARIABLE, TOKEN);
    if (encryption == Encryption.OFF) {
      baton.command().add("--encryption=off");
    }
    return host.start(
        baton.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile())));
  }

  /** Some of them, as they stand in an order. */
  private String promptIds() throws Exception {
    return Wire.JSON
        .readTree(near.run(post("/tokenize", Map.of("prompt", PROMPT))))
        .required("tokens")
        .valueStream()
        .skip(1)
        .limit(12)
        .map(JsonNode::toString)
        .collect(joining(","));
  }

  private void command(JsonNode node, String verb) throws Exception {
    String id = node.required("id").asString();
    near.run(post("/admin/nodes/%s/%s".formatted(id, verb), Map.of()));
  }

  private void awaitCluster(Predicate<JsonNode> condition) {
    await().atMost(Cluster.PATIENCE).ignoreExceptions().until(this::cluster, condition);
  }

  private JsonNode cluster() throws Exception {
    return Wire.JSON.readTree(get("/admin/cluster"));
  }

  private String get(String route) throws Exception {
    return near.run("sh", "-c", "curl -s %s || true".formatted(ROUTER + route));
  }

  private static String[] post(String route, Object body) {
    String json = Wire.JSON.writeValueAsString(body);
    return new String[] {
      "curl", "-sSf", ROUTER + route, "-HContent-Type:application/json", "-d", json
    };
  }

  private static JsonNode node(JsonNode cluster, String url) {
    return cluster
        .path("nodes")
        .valueStream()
        .filter(node -> node.path("url").asString().equals(url))
        .findAny()
        .orElseThrow();
  }

  private static long links(JsonNode cluster, Predicate<JsonNode> which) {
    return cluster.path("links").valueStream().filter(which).count();
  }
}
