package dev.baton.node;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNullElse;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.stage.Placement;
import dev.baton.engine.stage.Split;
import dev.baton.handoff.HandoffLimits;
import dev.baton.handoff.service.NodeLimits;
import dev.baton.model.LoadFormat;
import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.Role;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.trust.Encryption;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferSettings;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** A node's {@code baton.*} properties. Where one is null the device or the model decides. */
@ConfigurationProperties("baton")
public record NodeSettings(
    @DefaultValue("node") Command command,
    String model,
    @DefaultValue("main") String revision,
    @DefaultValue("auto") LoadFormat loadFormat,
    @DefaultValue List<String> servedModelName,
    @DefaultValue("127.0.0.1") InetAddress host,
    @DefaultValue("auto") DeviceChoice device,
    @DefaultValue("0") int deviceIndex,
    @DefaultValue("") String devices,
    @DefaultValue("") String split,
    @Nullable Integer threads,
    @DefaultValue("0.9") double gpuMemoryUtilization,
    @Nullable Integer kvBlocks,
    @DefaultValue("64") int blockSize,
    @Nullable Integer maxModelLen,
    @Nullable Integer maxNumSeqs,
    @Nullable Integer maxNumBatchedTokens,
    @DefaultValue("") String speculate,
    @DefaultValue("ucx") Provider provider,
    @Nullable TransferPath path,
    @Nullable TransferPath requirePath,
    @DefaultValue("" + TransferSettings.DEFAULT_SIGNALS) int transferSignals,
    @DefaultValue("false") boolean checksums,
    @DurationUnit(SECONDS) @Nullable Duration leaseTerm,
    @DurationUnit(SECONDS) @Nullable Duration passTimeout,
    @DurationUnit(SECONDS) @Nullable Duration drainTimeout,
    @DefaultValue("0") int kvPort,
    @DefaultValue("on") Encryption encryption,
    @DefaultValue("") String clusterToken) {

  /** What started the node. */
  public enum Command {
    NODE,
    PREFILL,
    DECODE
  }

  public enum DeviceChoice {
    AUTO,
    CPU,
    CUDA,
    ROCM
  }

  /** Deadlines are checked ten times a second, and a lease is renewed four times a term. */
  private static final Duration SHORTEST_TIME = Duration.ofSeconds(1);

  public NodeSettings {
    if (model == null || model.isBlank()) {
      throw new IllegalArgumentException("--model must name a folder or a hub id");
    }
    if (host.isAnyLocalAddress()) {
      throw new IllegalArgumentException(
          "--host must be an address at which other nodes reach this one, not a wildcard");
    }
    if (!host.isLoopbackAddress() && clusterToken.isBlank()) {
      throw new IllegalArgumentException(
          "%s is beyond loopback, so set %s (or --cluster-token), the same on every router and node"
              .formatted(host.getHostAddress(), ClusterToken.VARIABLE));
    }
    if (path != null && requirePath != null && path.compareTo(requirePath) > 0) {
      throw new IllegalArgumentException(
          "--path %s is below --require-path %s".formatted(path, requirePath));
    }
    if (!Split.parse(devices, split).devices().values().isEmpty() && deviceIndex != 0) {
      throw new IllegalArgumentException(
          "--devices and --device-index both choose the GPU; give one");
    }
    if (kvPort < 0 || kvPort > 65_535) {
      throw new IllegalArgumentException("--kv-port must be from 0 to 65535");
    }
    if (transferSignals < 2) {
      throw new IllegalArgumentException("--transfer-signals must be at least 2");
    }
    requireTime("--lease-term", leaseTerm);
    requireTime("--pass-timeout", passTimeout);
    requireTime("--drain-timeout", drainTimeout);
  }

  /** Null if the role is left to the cluster. */
  @Nullable Role pinnedRole() {
    return switch (command) {
      case NODE -> null;
      case PREFILL -> Role.PREFILL;
      case DECODE -> Role.DECODE;
    };
  }

  int threadCount() {
    return threads != null ? threads : Runtime.getRuntime().availableProcessors();
  }

  /** One for each stage. */
  List<Device> openDevices() {
    return Split.parse(devices, split).open(deviceKind(), deviceIndex);
  }

  List<Placement> stages(List<Device> opened, int layers) {
    return Split.parse(devices, split).place(opened, layers);
  }

  private DeviceKind deviceKind() {
    return switch (device) {
      case AUTO -> Devices.best();
      case CPU -> DeviceKind.CPU;
      case CUDA -> DeviceKind.CUDA;
      case ROCM -> DeviceKind.ROCM;
    };
  }

  BackendSettings backend(Device device, int modelPositions) {
    if (maxModelLen != null && maxModelLen > modelPositions) {
      throw new IllegalArgumentException(
          "--max-model-len %d is more than the model's %d".formatted(maxModelLen, modelPositions));
    }
    BackendSettings bounds =
        new BackendSettings(
            blockSize,
            kvBlocks,
            gpuMemoryUtilization,
            requireNonNullElse(
                maxNumBatchedTokens, BackendSettings.usualBatchTokens(device.kind())),
            requireNonNullElse(
                maxNumSeqs, BackendSettings.usualSequences(device, gpuMemoryUtilization)),
            maxModelLen != null ? maxModelLen : modelPositions,
            threadCount());
    return maxModelLen == null ? bounds.withBatchFirst() : bounds;
  }

  TransferSettings transfer() {
    return TransferSettings.on(host)
        .withPort(kvPort)
        .withEncryption(encryption == Encryption.ON)
        .withProvider(provider)
        .withPath(path)
        .requiring(requirePath)
        .withSignals(transferSignals)
        .withChecksums(checksums);
  }

  NodeLimits limits() {
    NodeLimits usual = NodeLimits.DEFAULT;
    HandoffLimits handoff = usual.handoff();
    return new NodeLimits(
        new HandoffLimits(
            requireNonNullElse(leaseTerm, handoff.leaseTerm()),
            handoff.read(),
            handoff.quarantine(),
            handoff.reservation()),
        requireNonNullElse(passTimeout, usual.pass()),
        requireNonNullElse(drainTimeout, usual.drain()));
  }

  @Override
  public String toString() {
    return "NodeSettings[" + model + " on " + host + "]"; // without the token
  }

  private static void requireTime(String flag, @Nullable Duration time) {
    if (time != null
        && (time.compareTo(SHORTEST_TIME) < 0 || time.compareTo(LendEvent.Granted.MAX_TERM) > 0)) {
      throw new IllegalArgumentException(flag + " must be from 1s to 1d");
    }
  }
}
