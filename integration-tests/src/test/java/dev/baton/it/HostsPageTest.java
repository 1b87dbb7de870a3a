package dev.baton.it;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Wire;
import dev.baton.protocol.trust.Join;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Follows docs/hosts.md on three hosts, with clients on a fourth. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class HostsPageTest {
  private static final Map<String, String> PARTS =
      Map.of("10.0.0.1", "router", "10.0.0.2", "node", "10.0.0.3", "node", "10.0.0.4", "client");
  private static final String FIRST = "http://10.0.0.2:8200";
  private static final String SECOND = "http://10.0.0.3:8200";

  @TempDir private Path folder;
  @AutoClose private Hosts hosts;
  private HostsPage page;

  @BeforeEach
  void connectHosts() throws Exception {
    hosts = new Hosts(folder, PARTS.size());
    page = new HostsPage(hosts, folder);
  }

  @Test
  void aNodeJoinsALoadedClusterAndAnotherLeavesWithNoFailedRequest() throws Exception {
    page.run("Make the secrets");
    Path firstLog = Installation.newLog("first");
    Process first = page.start("Start a node", firstLog);
    Process router = page.start("Start the router", Installation.newLog("router"));
    awaitStates(Map.of(FIRST, "ready"));
    until(() -> Files.readString(firstLog), log -> log.contains(page.quote("Start a node")));

    // It is held back until the load runs, which would slow its start down.
    Path secondLog = Installation.newLog("second");
    Process second = page.start("Add a node", secondLog);
    until(() -> Files.readString(secondLog), log -> log.contains("has loaded"));
    NodeProcess.signal("STOP", second.pid());
    try (Load load = new Load(this::complete, 4)) {
      until(this::cluster, cluster -> hasWorked(cluster, FIRST));
      NodeProcess.signal("CONT", second.pid());
      until(this::cluster, cluster -> hasWorked(cluster, SECOND) && hasOpenLinks(cluster));
      assertTheListenersAreThoseOfTheTable();

      first.destroy();
      assertThat(first.waitFor(Cluster.PATIENCE)).isTrue();
      assertThat(first.exitValue()).isEqualTo(NodeProcess.ENDED_BY_SIGTERM);
      awaitStates(Map.of(SECOND, "ready"));
      assertThat(load.busyClients()).isEqualTo(4);
      load.assertAllRight();
    }
    assertTheConnectionsAreThoseOfTheTable();
    String token = Files.readString(folder.resolve("cluster.env")).strip().split("=", -1)[1];
    String packets = hosts.captured();
    assertThat(packets.contains(Join.JOIN) && packets.contains(Join.LEAVE)).isTrue();
    assertThat(packets.contains(token)).as("the token").isFalse();

    router.destroyForcibly().waitFor();
    aNewRouterIsJoinedAgainAndFollowsAName();
  }

  private void aNewRouterIsJoinedAgainAndFollowsAName() throws Exception {
    name("10.0.0.2");
    page.start("List nodes by DNS", Installation.newLog("router"));
    awaitStates(Map.of(FIRST, "down", SECOND, "ready"));

    name("10.0.0.3");
    awaitStates(Map.of(SECOND, "ready"));
  }

  private void assertTheListenersAreThoseOfTheTable() throws Exception {
    for (var host : PARTS.entrySet()) {
      assertThat(hosts.at(host.getKey()).listeners())
          .map(listener -> Integer.valueOf(listener.substring(listener.lastIndexOf(':') + 1)))
          .containsExactlyInAnyOrderElementsOf(
              page.ports().stream()
                  .filter(port -> port.on().equals(host.getValue()))
                  .map(HostsPage.Port::number)
                  .toList());
    }
  }

  private void assertTheConnectionsAreThoseOfTheTable() throws Exception {
    Stream<String> seen =
        hosts.connections().stream()
            .map(way -> way.split(" > |:", -1))
            .map(way -> "%ss > %s:%s".formatted(PARTS.get(way[0]), PARTS.get(way[1]), way[2]));
    List<String> listed =
        page.ports().stream()
            .flatMap(port ->
                port.callers().stream().map(from -> from + " > " + port.on() + ":" + port.number()))
            .toList();
    assertThat(seen).hasSameElementsAs(listed);
  }

  private Completion complete(Map<String, Object> request) {
    String curl =
        """
        . ./router.env
        curl -sS --fail-with-body -H "Authorization: Bearer $BATON_API_KEY" -d '%s' 10.0.0.1:8000/v1/completions
        """
            .formatted(Wire.JSON.writeValueAsString(request));
    try {
      return new Completion(Wire.JSON.readTree(hosts.at("10.0.0.4").run(page.inHome(curl))), null);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** In place, since the hosts have this very file mounted. */
  private void name(String address) throws IOException {
    Files.writeString(
        folder.resolve("names"),
        address + " nodes.example\n127.0.0.1 localhost\n",
        StandardOpenOption.WRITE);
  }

  private JsonNode cluster() throws Exception {
    return Wire.JSON.readTree(page.run("See the nodes"));
  }

  private void awaitStates(Map<String, String> byUrl) {
    until(
        () ->
            cluster()
                .required("nodes")
                .valueStream()
                .collect(
                    toMap(
                        node -> node.path("url").asString(),
                        node -> node.path("state").asString())),
        byUrl::equals);
  }

  private static boolean hasWorked(JsonNode cluster, String url) {
    return cluster
        .path("nodes")
        .valueStream()
        .filter(node -> node.path("url").asString().equals(url))
        .anyMatch(node -> node.path("promptTokensComputed").asLong() >= Load.PROMPT_TOKENS);
  }

  private static boolean hasOpenLinks(JsonNode cluster) {
    return cluster.path("links").findValuesAsString("state").contains("open");
  }

  private static <T> void until(Callable<T> value, Predicate<T> condition) {
    await()
        .pollInterval(Duration.ofMillis(100))
        .atMost(Cluster.PATIENCE)
        .ignoreExceptions()
        .until(value, condition);
  }
}
