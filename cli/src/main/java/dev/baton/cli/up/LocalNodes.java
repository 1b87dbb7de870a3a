package dev.baton.cli.up;

import static java.util.Objects.requireNonNullElse;

import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.Secret;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Supervisor;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.DrafterChoice;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Role;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Starts the nodes that share this host's cores and GPUs. */
final class LocalNodes {
  private final Supervisor supervisor;
  private final NodeOptions options;
  private final DeviceKind kind;
  private final ModelFolder folder;
  private final String speculate;
  private final Map<String, String> secrets;
  private final Map<Role, Split> splits = new EnumMap<>(Role.class);
  private BiConsumer<Role, Properties> customizer = (_, _) -> {};

  /** Checks the options before it fetches the model, which may take long. */
  LocalNodes(
      Supervisor supervisor,
      NodeOptions options,
      RoleSplits roles,
      ModelOptions model,
      @Nullable String clusterToken) {
    if (!(options.gpuMemoryUtilization > 0 && options.gpuMemoryUtilization <= 1)) {
      throw new IllegalArgumentException("--gpu-memory-utilization must be above 0 and at most 1");
    }
    this.supervisor = supervisor;
    this.options = options;
    this.secrets = Secret.CLUSTER_TOKEN.with(clusterToken);
    this.kind = options.device.kind();
    for (Role role : Role.values()) {
      splits.put(role, roles.of(role, options.stages));
    }
    folder = model.fetch();
    folder.requireTokenizer();
    splits.values().forEach(split -> split.over(folder.config().layers()));
    speculate = options.drafter.fetch(folder).map(DrafterChoice::argument).orElse("");
  }

  Path model() {
    return folder.path().toAbsolutePath();
  }

  /** Has the last word on the properties of each node that is started from now on. */
  void customize(BiConsumer<Role, Properties> customizer) {
    this.customizer = customizer;
  }

  void start(List<URI> prefills, List<URI> decodes) {
    if (kind == DeviceKind.CPU) {
      try (Weights weights = folder.mapWeights()) {
        int nodes = prefills.size() + decodes.size();
        Shares.requireRoom(nodes, weights.bytes(), new HostDevice().totalBytes());
      }
    }
    List<List<Integer>> asked = new ArrayList<>();
    decodes.forEach(_ -> asked.add(split(Role.DECODE).devices().values()));
    prefills.forEach(_ -> asked.add(split(Role.PREFILL).devices().values()));
    Iterator<Shares.Share> shares =
        Shares.divide(
                asked,
                Runtime.getRuntime().availableProcessors(),
                Math.max(1, Devices.count(kind)), // with none, the nodes say what is missing
                options.gpuMemoryUtilization)
            .iterator();
    decodes.forEach(url -> start(Role.DECODE, url, shares.next()));
    prefills.forEach(url -> start(Role.PREFILL, url, shares.next()));
  }

  private Split split(Role role) {
    return Objects.requireNonNull(splits.get(role));
  }

  private void start(Role role, URI url, Shares.Share share) {
    Properties properties =
        Properties.of(options)
            .with("host", url.getHost())
            .with("port", url.getPort())
            .with("model", model())
            .with("load-format", folder.loadFormat())
            .with("speculate", speculate)
            .with("device", kind)
            .with("device-index", 0) // whatever its variable says
            .with("kv-port", 0)
            .with("devices", share.devices())
            .with("split", split(role).layers().values())
            .with("gpu-memory-utilization", share.gpuMemory())
            .with("threads", requireNonNullElse(options.threads, share.threads()));
    customizer.accept(role, properties);
    Program program = role == Role.PREFILL ? Program.PREFILL : Program.DECODE;
    supervisor.start(role + " node at " + url, program.command(properties.arguments()), secrets);
  }
}
