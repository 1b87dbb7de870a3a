package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.HostConfig;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.lifecycle.Startables;
import tools.jackson.databind.JsonNode;

/** The CPU image, built from the real Dockerfile, with a read-only root and no capability. */
@Tag("slow")
class ImageTest {
  private static final URI PREFILL = NodeProcess.freeUrl();
  private static final URI DECODE = NodeProcess.freeUrl();
  private static final Router ROUTER = new Router(NodeProcess.freeUrl(), "key", "operator");

  @AutoClose private static GenericContainer<?> prefill;
  @AutoClose private static GenericContainer<?> router;

  @BeforeAll
  static void start() throws IOException {
    Podman.shared();
    prefill = container("prefill", PREFILL);
    router =
        container("router", ROUTER.url())
            .withEnv("BATON_API_KEY", ROUTER.apiKey())
            .withEnv("BATON_OPERATOR_TOKEN", ROUTER.operatorToken())
            .withEnv("BATON_DISAGGREGATE", "always")
            .withEnv("BATON_PREFILL_URL", PREFILL.toString())
            .withEnv("BATON_DECODE_URL", DECODE.toString());
    Startables.deepStart(prefill, router).join();
  }

  @Test
  void withSharedNamespacesTheLinkIsMapped() {
    String peer = "container:" + prefill.getContainerId();
    JsonNode link = linkAfterARequest(host -> host.withPidMode(peer).withIpcMode(peer));

    assertThat(link.required("path").asString()).isEqualTo("mapped");
    assertThat(link.required("fallbackReason").isNull()).isTrue();
  }

  @Test
  void inIsolationItFallsBackSaysWhyAndStillAnswers() {
    JsonNode link = linkAfterARequest(_ -> {});

    assertThat(link.required("path").asString()).isEqualTo("staged");
    assertThat(link.required("transport").asString()).isEqualTo("socket");
    assertThat(link.required("fallbackReason").asString()).contains("PID namespace");
    assertThat(link.required("rejections").findValuesAsString("cause"))
        .as("UCX has loaded, or no_library would be among them")
        .contains("other_pid_namespace")
        .doesNotContain("no_library");
  }

  @Test
  void itRunsAsAnOrdinaryUser() throws Exception {
    assertThat(router.execInContainer("id", "-u").getStdout().strip()).isEqualTo("10001");
  }

  private static JsonNode linkAfterARequest(Consumer<HostConfig> namespaces) {
    await().atMost(Cluster.PATIENCE).until(() -> ROUTER.all("links").isEmpty());
    try (GenericContainer<?> decode = container("decode", DECODE)) {
      decode.withCreateContainerCmdModifier(create -> namespaces.accept(create.getHostConfig()));
      decode.start();
      ROUTER.awaitOpenLinks(1);

      Map<String, Object> request = Completion.request(Load.freshPrompt(), 8);
      assertThat(ROUTER.complete(request).content()).isEqualTo(Reference.of(request).content());
      JsonNode link = ROUTER.all("links").getFirst();
      assertThat(link.required("bytes").asLong()).isPositive();
      return link;
    }
  }

  private static GenericContainer<?> container(String role, URI url) {
    GenericContainer<?> container = new GenericContainer<>(Podman.IMAGE);
    return container
        .withImagePullPolicy(_ -> false)
        .withNetworkMode("host")
        .withCreateContainerCmdModifier(
            create -> create.getHostConfig().withReadonlyRootfs(true).withCapDrop(Capability.ALL))
        .withFileSystemBind(Installation.TINY_MODEL, "/model", BindMode.READ_ONLY)
        .withFileSystemBind(
            JitOptions.DIRECTIVES.toString(), JitOptions.MOUNTED_DIRECTIVES, BindMode.READ_ONLY)
        .withEnv(JitOptions.variables(JitOptions.MOUNTED_DIRECTIVES))
        .withEnv("BATON_CLUSTER_TOKEN", Installation.CLUSTER_TOKEN)
        .withEnv("BATON_KV_BLOCKS", "64")
        .withEnv("BATON_THREADS", "1")
        .withCommand(role, "--model=/model", "--port=" + url.getPort())
        .waitingFor(
            Wait.forLogMessage(".*(has loaded|listening on).*", 1)
                .withStartupTimeout(Cluster.PATIENCE));
  }
}
