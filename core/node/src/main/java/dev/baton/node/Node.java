package dev.baton.node;

import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.engine.Backends;
import dev.baton.engine.DrafterChoice;
import dev.baton.engine.DryRun;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.agent.AgentThread;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.stage.Placement;
import dev.baton.handoff.pull.Lenders;
import dev.baton.handoff.region.JoinedTransfer;
import dev.baton.handoff.station.Identity;
import dev.baton.handoff.station.Station;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.model.hub.Hub;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import dev.baton.transfer.Transfer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One boot of a node: a model on a device, its engine, and its pool registered for transfers. */
final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** Beyond this a queue only adds delay, and other nodes or a 429 serve the client better. */
  private static final int MAX_JOBS = 1024;

  /** 32 MiB of the heap. */
  private static final long MAX_WAITING_TOKENS = 8 << 20;

  private static final Duration MAX_WAIT = Duration.ofMinutes(2);

  private final AgentThread engineThread = new AgentThread("engine");
  private final AgentThread handoffThread = new AgentThread("handoff");
  private final Station station;
  private final Transfer transfer;

  Node(Role role, NodeSettings settings, @Nullable Lenders lenders) {
    String id = role + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
    List<Device> opened = settings.openDevices(); // a missing driver shows before a long download
    Hub hub = Hub.fromEnvironment(System.getenv());
    ModelFolder folder =
        ModelFolder.open(
            hub.resolve(settings.model(), settings.revision(), Hub.Files.ALL, Node::logDownload));
    Optional<DrafterChoice> drafter =
        DrafterChoice.of(settings.speculate(), folder, hub, Node::logDownload);
    ModelConfig config = folder.config();
    List<Placement> stages = settings.stages(opened, config.layers());
    Device device = stages.getFirst().device();
    String devices =
        Placement.devices(stages).stream().map(Device::name).collect(Collectors.joining(" + "));
    BackendSettings bounds = settings.backend(device.kind(), config.maxPositions());
    Weights weights = folder.mapWeights();
    BackendSettings roomy =
        drafter.map(one -> one.makeRoom(bounds, weights, stages.getFirst())).orElse(bounds);
    Backend backend = Backends.open(config, weights, stages, roomy);
    Speculation speculation =
        drafter.map(one -> one.open(backend, weights, device, bounds)).orElse(null);
    KvLayout layout = backend.layout();
    Fingerprint fingerprint =
        new Fingerprint(
            Wire.VERSION,
            weights.digest(),
            folder.tokenizerDigest(),
            config.rope().describe(),
            layout.type(),
            layout.blockSize(),
            speculation == null ? null : speculation.drafter().fingerprint());
    EngineLimits limits =
        new EngineLimits(
            config.vocabSize(),
            bounds.maxBatchTokens(),
            bounds.maxSequences(),
            settings.maxModelLen() != null
                ? settings.maxModelLen()
                : longestThatFits(config, layout),
            MAX_JOBS,
            MAX_WAITING_TOKENS,
            MAX_WAIT);
    if (role == Role.DECODE) {
      DryRun.on(backend, limits);
      Placement.devices(stages).forEach(Node::compileGather);
    }
    Engine engine =
        new Engine(
            backend, speculation, folder.vocabulary(), limits, engineThread, AgentThread.CLOCK);
    transfer = JoinedTransfer.open(engine.regions(), settings.transfer());
    Identity self = new Identity(id, role, ProcessHandle.current().pid(), devices, fingerprint);
    station =
        new Station(
            self, engine, transfer, lenders, settings.limits(), handoffThread, AgentThread.CLOCK);
    // The station tells the streams of an engine's fault, and then has the process end.
    engineThread.start(engine, fault -> LOG.error("The engine has failed", fault));
    handoffThread.start(station, Node::die);
    LOG.info(
        "{} has loaded {} on {}, with {} KV blocks of {} tokens ({} MiB)",
        id,
        config.architecture(),
        devices,
        layout.blocks(),
        layout.blockSize(),
        (layout.blocks() * engine.layout().blockBytes()) >> 20);
    if (engine.regions().size() > 1) {
      LOG.info(
          "Its pool's regions hold {}", engine.regions().stream().map(KvRegion::holds).toList());
    }
    drafter.ifPresent(one -> LOG.info("It speculates with {}", one.argument()));
  }

  Station station() {
    return station;
  }

  /** The weights and the pool go with the process: a last pass or copy may still be using them. */
  @Override
  public void close() {
    handoffThread.close();
    engineThread.close();
    transfer.close();
  }

  /** Left to the first link, the compiler's start would count against the deadline of its probe. */
  private static void compileGather(Device device) {
    try {
      device.newGatherer().close();
    } catch (DeviceException e) {
      LOG.warn("Links may not take the mapped path: {}", e.getMessage());
    }
  }

  private static int longestThatFits(ModelConfig config, KvLayout layout) {
    long capacity = (long) layout.blocks() * layout.blockSize();
    if (capacity < config.maxPositions()) {
      LOG.warn(
          "The KV pool limits a request to {} of the model's {} tokens; --kv-blocks raises that",
          capacity,
          config.maxPositions());
    }
    return (int) Math.min(capacity, config.maxPositions());
  }

  private static void logDownload(String file, long done, long total) {
    if (done == total) {
      LOG.info("Downloaded {}", file);
    }
  }

  /** Without the hand-off thread a node can tell nobody anything. Its supervisor starts another. */
  private static void die(Throwable fault) {
    LOG.error("Stopping, because the hand-off thread failed", fault);
    Runtime.getRuntime().halt(1);
  }
}
