package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.DockerClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.dockerclient.TestcontainersHostPropertyClientProviderStrategy;
import org.testcontainers.utility.TestcontainersConfiguration;

/** A podman with a store and a socket of its own, and the CPU image in it, for all tests. */
final class Podman {
  static final String IMAGE = "baton:" + Installation.version() + "-cpu";

  private static final String BASE = "localhost/base";

  private static Podman shared;

  private final Path folder = Files.createTempDirectory("baton-podman");
  private final Process service;

  static synchronized Podman shared() throws IOException {
    DeployTools.assumeInstalled();
    if (shared == null) {
      shared = new Podman();
    }
    return shared;
  }

  private Podman() throws IOException {
    DeployTools.run(command("import", DeployTools.BASE_IMAGE.toString(), BASE));
    String socket = "unix://" + folder.resolve("socket");
    service =
        DeployTools.start(
            command("system", "service", "--time=0", socket), Installation.newLog("podman"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    pointTestcontainersAt(socket);

    DeployTools.run(
        command(
            "build",
            "--layers=false", // nothing would reuse them
            "--pull=never",
            "--file=" + Installation.ROOT.resolve("docker/Dockerfile"),
            "--target=cpu",
            "--tag=" + IMAGE,
            "--build-arg=BASE=" + BASE,
            "--build-arg=INSTALLER=" + BASE, // so that no stage names a registry
            Installation.ROOT.toString()));
  }

  ProcessBuilder command(String... arguments) {
    ProcessBuilder podman =
        new ProcessBuilder(
            "podman",
            "--root=" + folder.resolve("store"),
            "--storage-driver=overlay",
            "--storage-opt=overlay.skip_mount_home=true", // or a mount would outlive the tests
            "--runroot=" + folder.resolve("run"),
            "--tmpdir=" + folder.resolve("tmp"));
    podman.command().addAll(List.of(arguments));
    podman.environment().keySet().retainAll(Set.of("PATH"));
    Path settings = Installation.ROOT.resolve("integration-tests/src/test/resources");
    podman.environment().put("CONTAINERS_CONF", settings.resolve("containers.conf").toString());
    return podman;
  }

  /** It tries this setting first, and other engines only if that fails, which is ruled out here. */
  @SuppressWarnings("deprecation")
  private static void pointTestcontainersAt(String socket) throws IOException {
    assertThat(System.getenv("TESTCONTAINERS_RYUK_DISABLED")).as("see the pom").isEqualTo("true");
    TestcontainersConfiguration.getInstance().getUserProperties().setProperty("tc.host", socket);
    await()
        .atMost(Cluster.PATIENCE)
        .ignoreExceptions()
        .until(() -> {
          try (DockerClient client =
              new TestcontainersHostPropertyClientProviderStrategy().getDockerClient()) {
            return client.infoCmd().exec().getOsType().equals("linux");
          }
        });
  }

  private void stop() {
    service.destroy();
    service.onExit().join();
    DeployTools.run(command("rm", "--all", "--force", "--time=0"));
    FileSystemUtils.deleteRecursively(folder.toFile());
  }
}
