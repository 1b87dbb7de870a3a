package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart on a real API server and its controllers. No Pod runs here. */
@Tag("slow")
class ChartTest {
  private static final Path EXAMPLES = Installation.ROOT.resolve("helm/examples");

  @ParameterizedTest
  @CsvSource({"separate, router router prefill decode decode", "paired, router router pair pair"})
  void itInstallsUpgradesAndRollsBackUnderRestrictedAndKeepsItsSecrets(String layout, String pods)
      throws Exception {
    Release release = new Release("restricted");
    release.apply("pools: {default: {layout: %s}}".formatted(layout));
    awaitPods(release, pods.split(" ", -1));
    List<String> secrets = secrets(release);
    assertThat(secrets).doesNotHaveDuplicates().allMatch(secret -> secret.length() >= 32);

    release.apply("pools: {default: {revision: v2}}");
    assertThat(release.deployments()).allMatch(d -> d.toString().contains("--revision=v2"));
    await()
        .atMost(Cluster.PATIENCE)
        .until(() -> release.pods().toString().contains("--revision=v2"));
    assertThat(secrets(release)).isEqualTo(secrets);

    release.helm("rollback", "baton");
    assertThat(release.deployments()).allMatch(d -> d.toString().contains("--revision=main"));
    assertThat(secrets(release)).isEqualTo(secrets);
  }

  @Test
  void theExamplesAreAcceptedAndAnUpgradeCanChangeTheLayout() throws Exception {
    Release release = new Release("restricted");
    release.apply(Files.readString(EXAMPLES.resolve("cpu.yaml")));
    awaitPods(release, "router", "router", "prefill", "decode", "decode");

    release.apply(Files.readString(EXAMPLES.resolve("nvidia.yaml")));
    // The model changes too, and no old router goes before the new one is ready.
    awaitPods(release, "router", "router", "router", "pair", "pair");
    release.apply(
        "pools: {default: {pair: {resources: {limits: {nvidia.com/gpu: 0}}}}}",
        "--values=" + EXAMPLES.resolve("amd.yaml"));
    await().atMost(Cluster.PATIENCE).until(() -> release.pods().toString().contains("-rocm"));

    release.apply(Files.readString(EXAMPLES.resolve("auto.yaml")));
    await()
        .atMost(Cluster.PATIENCE)
        .untilAsserted(() ->
            assertThat(release.pods())
                .map(Release::component)
                .filteredOn(component -> !component.equals("router"))
                .containsExactly("node", "node"));
  }

  @Test
  void furtherPoolsAndInitContainersAreAdmittedUnderRestricted() throws Exception {
    Release release = new Release("restricted");
    release.apply(
        "{pools: {glm: {rdma: {enabled: false}}}, podDefaults: {initContainers: [{name: first}]}}",
        "--values=" + EXAMPLES.resolve("vllm.yaml"),
        "--values=" + EXAMPLES.resolve("several-models.yaml"));
    awaitPods(
        release, "router", "router", "pair", "pair", "prefill", "decode", "decode", "node", "node");
  }

  @Test
  void rdmaNeedsAPrivilegedNamespace() throws Exception {
    Release open = new Release("privileged");
    Release closed = new Release("restricted");
    for (Release release : List.of(open, closed)) {
      release.apply(
          """
          pools: {default: {nodes: {autoscaling: {enabled: false}}}}
          monitoring: {serviceMonitor: {enabled: false}, podMonitor: {enabled: false}, alerts: {enabled: false}}
          ingress: {enabled: true, host: baton.example, tls: {existingSecret: tls}}
          networkPolicy: {routerFrom: [{namespaceSelector: {}}], nodesFrom: [{podSelector: {}}]}
          """,
          "--values=" + EXAMPLES.resolve("nvidia-rdma.yaml"));
    }
    awaitPods(open, "router", "router", "prefill", "decode", "decode");
    await()
        .atMost(Cluster.PATIENCE)
        .until(() -> closed.deployments().toString().contains("violates PodSecurity"));
    awaitPods(closed, "router", "router");
  }

  @Test
  void aRouterMayOnlyListAndWatchThePodsOfItsNamespace() throws Exception {
    Release release = new Release("restricted");
    release.apply("");
    String own = release.namespace;

    await().atMost(Cluster.PATIENCE).until(() -> may(release, "watch", "pods", own));
    assertThat(may(release, "list", "pods", own)).isTrue();
    assertThat(may(release, "delete", "pods", own)).isFalse();
    assertThat(may(release, "list", "pods", "default")).isFalse();
    assertThat(may(release, "get", "secrets", own)).isFalse();

    awaitPods(release, "router", "router", "prefill", "decode", "decode");
    for (Pod pod : release.pods()) {
      assertThat(pod.getSpec().getAutomountServiceAccountToken())
          .isEqualTo(Release.component(pod).equals("router"));
    }
  }

  private static boolean may(Release release, String verb, String resource, String namespace) {
    var review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser("system:serviceaccount:%s:baton-router".formatted(release.namespace))
            .withNewResourceAttributes()
            .withVerb(verb)
            .withResource(resource)
            .withNamespace(namespace)
            .endResourceAttributes()
            .endSpec()
            .build();
    return release
        .client
        .authorization()
        .v1()
        .subjectAccessReview()
        .create(review)
        .getStatus()
        .getAllowed();
  }

  /** A Pod that exists has passed admission. */
  private static void awaitPods(Release release, String... components) {
    await()
        .atMost(Cluster.PATIENCE)
        .untilAsserted(() ->
            assertThat(release.pods())
                .map(Release::component)
                .containsExactlyInAnyOrder(components));
  }

  private static List<String> secrets(Release release) {
    return Stream.of("api-key", "operator-token", "cluster-token")
        .map(key -> release.secret("baton", key))
        .toList();
  }
}
