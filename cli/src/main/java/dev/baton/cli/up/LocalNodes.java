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
import java.net.URI;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final RoleSplits roles;
  private BiConsumer<URI, Properties> customizer = (_, _) -> {};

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
    this.roles = roles;
    List<Split> splits = List.of(split(Program.PREFILL), split(Program.DECODE));
    folder = model.fetch();
    folder.requireTokenizer();
    splits.forEach(split -> split.over(folder.config().layers()));
    speculate = options.drafter.fetch(folder, model.hub()).map(DrafterChoice::argument).orElse("");
  }

  Path model() {
    return folder.path().toAbsolutePath();
  }

  /** Has the last word on the properties of each node that is started from now on. */
  void customize(BiConsumer<URI, Properties> customizer) {
    this.customizer = customizer;
  }

  /** With none, the nodes say what is missing. */
  static int devices(DeviceKind kind) {
    return Math.max(1, Devices.count(kind));
  }

  void start(List<URI> flexible, List<URI> prefills, List<URI> decodes) {
    Map<URI, Program> nodes = new LinkedHashMap<>();
    flexible.forEach(url -> nodes.put(url, Program.NODE));
    decodes.forEach(url -> nodes.put(url, Program.DECODE));
    prefills.forEach(url -> nodes.put(url, Program.PREFILL));
    if (kind == DeviceKind.CPU) {
      try (Weights weights = folder.mapWeights()) {
        Shares.requireRoom(nodes.size(), weights.bytes(), new HostDevice().totalBytes());
      }
    }
    Iterator<Shares.Share> shares =
        Shares.divide(
                nodes.values().stream().map(node -> split(node).devices().values()).toList(),
                Runtime.getRuntime().availableProcessors(),
                devices(kind),
                options.gpuMemoryUtilization)
            .iterator();
    nodes.forEach((url, program) -> start(program, url, shares.next()));
  }

  private Split split(Program program) {
    return roles.of(program, options.stages);
  }

  private void start(Program program, URI url, Shares.Share share) {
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
            .with("split", split(program).layers().values())
            .with("gpu-memory-utilization", share.gpuMemory())
            .with("threads", requireNonNullElse(options.threads, share.threads()));
    customizer.accept(url, properties);
    String role = program == Program.NODE ? "" : program + " ";
    supervisor.start(role + "node at " + url, program.command(properties.arguments()), secrets);
  }
}
