package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * The image, run with the chart's own arguments, environment, volumes and service account. Each
 * test upgrades the release that the last one left.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class KubernetesTest {
  /** The tiny model, short waits, and routers that stay on loopback. */
  private static final String VALUES =
      """
      router:
        extraEnv: [{name: BATON_JAVA_OPTS, value: "-XX:TieredStopAtLevel=1"}]
        replicas: 1
        rollout: {minReadySeconds: 0}
        flags: {host: $(POD_IP)}
      pools:
        default:
          model: /cache/models/llama3
          modelCache: {persistentVolumeClaim: {claimName: models}}
          disaggregate: always
          nodes:
            rollout: {minReadySeconds: 0}
            flags: {kv-blocks: 128}
      """;

  private static Release release;
  @AutoClose private static Kubelet kubelet;

  @BeforeAll
  static void install() throws Exception {
    release = new Release("restricted");
    kubelet = new Kubelet(release);
    kubelet.reportsReadiness = false;
    release.apply(VALUES);
  }

  @Test
  @Order(1)
  void aRouterFindsNodesOnlyOnceTheirPodsAreReady() {
    kubelet.await().until(() -> nodes().filter(node -> node.probe.isReady()).count() == 3);
    Kubelet.Run pod = awaitStarted("router", 1);
    Router router = router(pod);
    assertThat(router.all("nodes")).isEmpty();
    assertThat(pod.probe.isLive()).isTrue();
    assertThat(pod.probe.isReady()).isFalse();
    assertThat(nodes()).allMatch(node -> node.probe.isLive());

    kubelet.reportsReadiness = true;
    router.awaitOpenLinks(2);
    assertThat(router.nodes("ready", "host")).isEqualTo(addresses(nodes()));
    assertThat(pod.probe.isReady()).isTrue();
    assertThat(router.metrics()).contains("baton_node_queued_prompt_tokens{", "baton_node_blocks{");
  }

  @Test
  @Order(2)
  void aRolloutWithNoSparePodFailsNoRequest() throws Exception {
    Router router = router(awaitStarted("router", 1));
    Set<String> before = addresses(kubelet.running("decode").stream());
    try (Load load = new Load(router::complete, 1)) {
      kubelet.signals = false;
      release.apply(
          "pools: {default: {decode: {flags: {max-num-seqs: 16}, rollout: {minReadySeconds: 3600}}}}");

      // The node itself knows nothing yet, so only the watch can have told the router.
      Kubelet.Run leaving =
          kubelet
              .await()
              .until(
                  () -> nodes().filter(Kubelet.Run::isTerminating).findAny(), Optional::isPresent)
              .get();
      kubelet.await().until(() -> !router.nodes("ready", "host").contains(leaving.address()));
      assertThat(leaving.probe.isReady()).isTrue();

      // The pause between Pods lasts until the router has linked the new one, however slow the
      // host.
      kubelet.signals = true;
      kubelet.await().until(() -> nodes().noneMatch(leaving::equals));
      kubelet.await().until(() -> linksFromPrefill(router) == 2);
      release.apply("pools: {default: {decode: {rollout: {minReadySeconds: 0}}}}");
      kubelet.await().until(() -> nodes().noneMatch(node -> before.contains(node.address())));
      kubelet.await().until(() -> router.nodes("ready", "host").equals(addresses(nodes())));
      load.assertAllRight();
    }
    assertThat(
            router
                .metrics()
                .lines()
                .filter(line -> line.startsWith("baton_retries_total{cause=\"node\"")))
        .as("no stream was cut")
        .allMatch(line -> line.endsWith(" 0.0"));
  }

  @Test
  @Order(3)
  void duringAModelRolloutEachRouterKeepsToTheNodesWithItsTokenizer() throws Exception {
    Router old = router(awaitStarted("router", 1));
    old.awaitOpenLinks(2);
    Set<String> oldIds = old.nodes("ready", "id");
    // One new Pod of each kind, and there the rollout stands still.
    release.apply(
        """
        router: {rollout: {minReadySeconds: 3600}}
        pools:
          default:
            model: /cache/models/qwen2
            nodes: {rollout: {maxSurge: 1, maxUnavailable: 0, minReadySeconds: 3600}}
            decode: {rollout: {minReadySeconds: 3600}}
        """);
    Router next = router(awaitStarted("router", 2));
    next.awaitOpenLinks(1);

    kubelet
        .await()
        .untilAsserted(() -> {
          assertThat(next.nodes("down", "id")).isEqualTo(oldIds);
          assertThat(old.nodes("down", "id")).isEqualTo(next.nodes("ready", "id"));
        });
    for (Router router : List.of(old, next)) {
      assertThat(router.nodes("down", "problem"))
          .allMatch(problem -> problem.contains("tokenizer"));
      Set<String> own = router.nodes("ready", "id");
      for (int i = 0; i < 4; i++) {
        Completion answer = router.complete(Completion.request(Load.freshPrompt(), 2));
        assertThat(own).contains(answer.servedBy("prefill"), answer.servedBy("decode"));
      }
      assertThat(router.all("links"))
          .allMatch(link -> own.contains(link.required("from").asString()));
    }

    release.helm("rollback", "baton");
    kubelet.await().until(() -> old.all("nodes").size() == 3);
    assertThat(old.nodes("ready", "id")).isEqualTo(oldIds);
  }

  @Test
  @Order(4)
  void aPairIsMappedAndHelmTestPassesOverTls() throws Exception {
    // Any certificate will do that, like a public one, lacks the Service's name.
    var tls =
        new SecretBuilder()
            .withNewMetadata()
            .withName("tls")
            .endMetadata()
            .addToStringData("tls.crt", Files.readString(release.plane.certificate))
            .addToStringData("tls.key", Files.readString(release.plane.key));
    release.client.resource(tls.build()).inNamespace(release.namespace).create();
    release.apply(
        """
        router: {tls: {existingSecret: tls}}
        pools: {default: {layout: paired, pair: {replicas: 1}}}
        """);
    kubelet
        .await()
        .until(() ->
            kubelet.running("router").stream()
                .allMatch(pod -> router(pod).url().getScheme().equals("https")));
    Kubelet.Run pair = awaitStarted("pair", 1);
    Router router = router(awaitStarted("router", 1));

    assertThat(router.awaitOpenLinks(1).getFirst().required("path").asString()).isEqualTo("mapped");
    assertThat(router.nodes("ready", "host")).containsExactly(pair.address());
    assertThat(pair.probe.isLive()).isTrue();
    assertThat(release.helm("test", "baton")).contains("Succeeded");
    assertThat(router.all("links").getFirst().required("bytes").asLong()).isPositive();
  }

  @Test
  @Order(5)
  void aFurtherPoolServesItsOwnModelToAFurtherKey() throws Exception {
    var keys =
        new SecretBuilder()
            .withNewMetadata()
            .withName("teams")
            .endMetadata()
            .addToStringData("api-keys", "key-of-one-team\nkey-of-another-team\n");
    release.client.resource(keys.build()).inNamespace(release.namespace).create();
    release.apply(
        """
        secrets: {extraApiKeys: {existingSecret: teams}}
        router: {rollout: {minReadySeconds: 3600}}
        pools:
          small-qwen:
            engine: baton
            model: /cache/models/qwen2
            modelCache: {persistentVolumeClaim: {claimName: models}}
            servedModelName: [qwen, chat]
            layout: auto
            node: {replicas: 1, flags: {kv-blocks: 128}}
        """);
    Kubelet.Run node = awaitStarted("node", 1);
    Router own = router(awaitStarted("router", 2));
    Router router = new Router(own.url(), "key-of-another-team", own.operatorToken());
    kubelet.await().until(() -> router.nodes("ready", "host").contains(node.address()));

    Map<String, Object> request = Completion.request(Load.freshPrompt(), 2);
    request.put("model", "chat");
    assertThat(router.complete(request).body().required("model").asString()).isEqualTo("qwen");
    Router scraped = new Router(URI.create("http://" + node.address() + ":8200"), "", "");
    assertThat(scraped.metrics()).contains("model_name=\"qwen\"");
  }

  private static long linksFromPrefill(Router router) {
    Set<String> ready = router.nodes("ready", "id");
    return router.all("links", "open").stream()
        .filter(link -> link.required("from").asString().startsWith("prefill"))
        .filter(link -> ready.contains(link.required("to").asString()))
        .count();
  }

  private static Stream<Kubelet.Run> nodes() {
    return Stream.concat(kubelet.running("prefill").stream(), kubelet.running("decode").stream());
  }

  private static Set<String> addresses(Stream<Kubelet.Run> pods) {
    return pods.map(Kubelet.Run::address).collect(Collectors.toSet());
  }

  /** The newest of so many. */
  private static Kubelet.Run awaitStarted(String component, int count) {
    return kubelet
        .await()
        .until(
            () -> kubelet.running(component),
            pods -> pods.size() == count && pods.getLast().probe.hasStarted())
        .getLast();
  }

  private static Router router(Kubelet.Run pod) {
    return new Router(
        pod.probe.url(pod.probe.container().getLivenessProbe().getHttpGet()),
        release.secret("baton", "api-key"),
        release.secret("baton", "operator-token"));
  }
}
