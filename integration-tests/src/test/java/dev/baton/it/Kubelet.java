package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * Stands in for the scheduler and a kubelet: it runs each Pod of a release in podman, on a loopback
 * address of its own, reports what its probes say, and stops it when it is deleted.
 */
final class Kubelet implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofMillis(250);

  /** While false, no Pod is reported ready. */
  volatile boolean reportsReadiness = true;

  /** While false, a Pod that is deleted gets no SIGTERM. */
  volatile boolean signals = true;

  private final Release release;
  private final Podman podman = Podman.shared();
  private final SharedIndexInformer<Pod> pods;
  private final Map<String, Run> runs = new ConcurrentHashMap<>();
  private final String subnet = "127.%d.%d.".formatted(octet(), octet());
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> loop;

  Kubelet(Release release) throws IOException {
    this.release = release;
    pods = release.client.pods().inNamespace(release.namespace).inform();
    loop = thread.scheduleWithFixedDelay(this::sync, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The component's Pods that exist, oldest first. */
  List<Run> running(String component) {
    return runs.values().stream()
        .filter(run -> Release.component(run.pod).equals(component) && run.process.isAlive())
        .sorted(Comparator.comparingInt(run -> run.number))
        .toList();
  }

  /** Gives up as soon as a Pod crashes, and says what it printed. */
  ConditionFactory await() {
    return Awaitility.await()
        .atMost(Cluster.PATIENCE)
        .failFast(() -> loop.isDone() && loop.get() == null);
  }

  private void sync() {
    try {
      for (Pod pod : pods.getStore().list()) {
        String uid = pod.getMetadata().getUid();
        if (!runs.containsKey(uid)) {
          runs.put(uid, new Run(pod, runs.size() + 1));
        }
        runs.get(uid).sync(pod);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int octet() {
    return ThreadLocalRandom.current().nextInt(1, 255);
  }

  @Override
  public void close() {
    thread.close();
    pods.close();
    runs.values()
        .forEach(run ->
            DeployTools.run(podman.command("rm", "--force", "--ignore", "--time=0", run.id())));
  }

  /** One Pod's one run. */
  final class Run {
    final Probe probe;
    private final int number;
    private final Path log;
    private final Process process;
    private volatile Pod pod;
    private String reported = "";
    private boolean signalled;

    private Run(Pod pod, int number) throws IOException {
      this.pod = pod;
      this.number = number;
      bind();
      PodContainer container = new PodContainer(release, pod, subnet + number);
      probe = new Probe(container.spec(), container.address());
      ProcessBuilder run = podman.command("run", "--pull=never", "--name=" + id());
      // What the Service and DNS would do.
      running("router").stream()
          .limit(1)
          .forEach(router -> run.command().add("--add-host=baton:" + router.address()));
      run.command().addAll(container.arguments());
      log = Installation.newLog(pod.getMetadata().getName());
      process = DeployTools.start(run, log);
    }

    String address() {
      return probe.address();
    }

    boolean isTerminating() {
      return pod.isMarkedForDeletion();
    }

    String output() throws IOException {
      return Files.readString(log);
    }

    private String id() {
      return pod.getMetadata().getUid();
    }

    private void sync(Pod latest) throws IOException {
      pod = latest;
      if (process.isAlive() && isTerminating()) {
        if (signals && !signalled) {
          signalled = true;
          DeployTools.run(podman.command("kill", "--signal=TERM", id()));
        }
      } else if (process.isAlive()) {
        boolean probed = probe.container().getStartupProbe() != null;
        report("Running", reportsReadiness && probed && probe.hasStarted() && probe.isReady());
      } else if (isTerminating()) {
        resource().withGracePeriod(0).delete();
      } else {
        assertThat(pod.getSpec().getRestartPolicy()).as("%s", output()).isEqualTo("Never");
        report(process.exitValue() == 0 ? "Succeeded" : "Failed", false);
      }
    }

    private void report(String phase, boolean ready) {
      if (!reported.equals(phase + ready)) {
        reported = phase + ready;
        String status =
            """
            {"status": {"phase": "%s", "podIP": "%s", "podIPs": [{"ip": "%2$s"}],
              "conditions": [{"type": "Ready", "status": "%s", "lastTransitionTime": "%s"}]}}\
            """
                .formatted(phase, address(), ready ? "True" : "False", Instant.now());
        resource().subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), status);
      }
    }

    /** Only a Pod that has a node gets its grace period. */
    private void bind() {
      var binding =
          new BindingBuilder()
              .withNewMetadata()
              .withName(pod.getMetadata().getName())
              .endMetadata()
              .withNewTarget()
              .withName("test")
              .endTarget();
      release.client.bindings().inNamespace(release.namespace).resource(binding.build()).create();
    }

    private PodResource resource() {
      return release
          .client
          .pods()
          .inNamespace(release.namespace)
          .withName(pod.getMetadata().getName());
    }
  }
}
