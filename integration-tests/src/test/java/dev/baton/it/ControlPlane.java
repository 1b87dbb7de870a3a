package dev.baton.it;

import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.util.FileSystemUtils;

/** A real etcd, API server and controller manager on loopback, for all tests. */
final class ControlPlane {
  private static ControlPlane shared;

  final Path folder = Files.createTempDirectory("baton-kubernetes");
  final Path certificate = folder.resolve("apiserver.crt");
  final Path key = folder.resolve("apiserver.key");
  final Path kubeconfig = folder.resolve("kubeconfig");
  final int port = NodeProcess.freeUrl().getPort();
  final KubernetesClient client;

  private final String token = UUID.randomUUID().toString();
  private final List<Process> processes = new CopyOnWriteArrayList<>();

  static synchronized ControlPlane shared() throws IOException, GeneralSecurityException {
    DeployTools.assumeInstalled();
    if (shared == null) {
      shared = new ControlPlane();
    }
    return shared;
  }

  private ControlPlane() throws IOException, GeneralSecurityException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    URI url = URI.create("https://127.0.0.1:" + port);
    startApiServer(startEtcd(), url);
    Files.writeString(
        kubeconfig,
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test}}]
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: test, user: {token: "%s"}}]
        """
            .formatted(url, certificate, token));
    // None that would miss a kubelet and evict its Pods.
    start(
        "kube-controller-manager",
        "--kubeconfig=" + kubeconfig,
        "--controllers=deployment,replicaset,serviceaccount,garbagecollector",
        "--leader-elect=false",
        "--secure-port=0");
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl(url.toString())
            .withCaCertFile(certificate.toString())
            .withOauthToken(token)
            .build();
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  private URI startEtcd() throws IOException {
    URI url = NodeProcess.freeUrl();
    URI peers = NodeProcess.freeUrl();
    start(
        "etcd",
        "--data-dir=" + folder.resolve("etcd"),
        "--unsafe-no-fsync",
        "--listen-client-urls=" + url,
        "--advertise-client-urls=" + url,
        "--listen-peer-urls=" + peers,
        "--initial-advertise-peer-urls=" + peers,
        "--initial-cluster=default=" + peers);
    return url;
  }

  private void startApiServer(URI etcd, URI url) throws IOException, GeneralSecurityException {
    byte[] signer = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Path signingKey = folder.resolve("signing.key");
    Files.writeString(
        signingKey,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(signer)));
    Path users = Files.writeString(folder.resolve("users"), token + ",admin,1,system:masters");
    start(
        "kube-apiserver",
        "--etcd-servers=" + etcd,
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--secure-port=" + port,
        "--endpoint-reconciler-type=none",
        "--cert-dir=" + folder,
        "--token-auth-file=" + users,
        "--authorization-mode=RBAC",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--service-account-issuer=" + url,
        "--service-account-key-file=" + signingKey,
        "--service-account-signing-key-file=" + signingKey);
    HttpRequest ready = Probe.request(url.resolve("/readyz")).build();
    await()
        .atMost(Cluster.PATIENCE)
        .failFast(() -> !processes.stream().allMatch(Process::isAlive))
        .ignoreExceptions()
        .until(() ->
            Probe.HTTP.send(ready, HttpResponse.BodyHandlers.discarding()).statusCode() == 200);
  }

  private void start(String name, String... flags) throws IOException {
    processes.add(
        DeployTools.start(DeployTools.program(name, folder, flags), Installation.newLog(name)));
  }

  private void stop() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    FileSystemUtils.deleteRecursively(folder.toFile());
  }
}
