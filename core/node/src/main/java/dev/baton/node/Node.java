package dev.baton.node;

import dev.baton.device.Device;
import dev.baton.device.Devices;
import dev.baton.engine.Backends;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.EngineStats;
import dev.baton.engine.agent.Agent;
import dev.baton.engine.agent.AgentThread;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.model.hub.Hub;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.transfer.SignalUse;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferStatus;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One boot of a node: a model on a device, its engine, and its pool registered for transfers. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** Beyond this a queue only adds delay, and other nodes or a 429 serve the client better. */
  private static final int MAX_JOBS = 1024;

  /** 32 MiB of the heap. */
  private static final long MAX_WAITING_TOKENS = 8 << 20;

  private static final Duration MAX_WAIT = Duration.ofMinutes(2);

  private final AgentThread engineThread = new AgentThread("engine");
  private final AgentThread handoffThread = new AgentThread("handoff");
  private final Role role;
  private final String id;
  private final Device device;
  private final Fingerprint fingerprint;
  private final Engine engine;
  private final Transfer transfer;

  Node(Role role, NodeSettings settings) {
    this.role = role;
    id = role + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
    device = Devices.open(settings.deviceKind(), settings.deviceIndex());
    ModelFolder folder =
        ModelFolder.open(
            Hub.fromEnvironment(System.getenv())
                .resolve(settings.model(), settings.revision(), Hub.Files.ALL, Node::logDownload));
    ModelConfig config = folder.config();
    BackendSettings bounds = settings.backend(device.kind(), config.maxPositions());
    Weights weights = folder.mapWeights();
    Backend backend = Backends.open(config, weights, device, bounds);
    KvLayout layout = backend.layout();
    fingerprint =
        new Fingerprint(
            Wire.VERSION,
            weights.digest(),
            folder.tokenizerDigest(),
            config.rope().describe(),
            layout.type(),
            layout.blockSize());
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
    engine = new Engine(backend, folder.vocabulary(), limits, engineThread, AgentThread.CLOCK);
    transfer = Transfer.open(settings.transfer(layout.blockBytes()), backend.pool());
    engineThread.start(engine, Node::die);
    LOG.info(
        "{} has loaded {} on {}, with {} KV blocks of {} tokens ({} MiB)",
        id,
        config.architecture(),
        device.name(),
        layout.blocks(),
        layout.blockSize(),
        (layout.blocks() * layout.blockBytes()) >> 20);
  }

  public String id() {
    return id;
  }

  public Fingerprint fingerprint() {
    return fingerprint;
  }

  public Engine engine() {
    return engine;
  }

  public Transfer transfer() {
    return transfer;
  }

  public LenderCard card() {
    return new LenderCard(id, fingerprint, transfer.card());
  }

  public Executor handoffMailbox() {
    return handoffThread;
  }

  /** Gives the hand-off thread its agent, which was built on {@link #handoffMailbox}. */
  public void startHandoff(Agent agent) {
    handoffThread.start(agent, Node::die);
  }

  public NodeStatus status(List<LinkStatus> links) {
    EngineStats stats = engine.stats();
    return new NodeStatus(
        id,
        role,
        ProcessHandle.current().pid(),
        device.name(),
        fingerprint,
        engine.limits().maxModelLength(),
        stats.running(),
        stats.waiting(),
        stats.blocks(),
        stats.promptTokensComputed(),
        stats.tokensGenerated(),
        describe(transfer.status()),
        links,
        NodeState.READY,
        null,
        0,
        new Capacity(engine.layout().blockBytes(), engine.limits().maxSequences(), 0, 0, 0));
  }

  /** The weights and the pool go with the process: a last pass or copy may still be using them. */
  @Override
  public void close() {
    handoffThread.close();
    engineThread.close();
    transfer.close();
  }

  private static TransferState describe(TransferStatus status) {
    SignalUse use = status.signals();
    return new TransferState(
        status.provider().toString(),
        status.userOptions(),
        new TransferState.Signals(
            use.size(), use.inUse(), use.peak(), use.waited().toNanos() / 1e9));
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

  /** A node that cannot trust its pool must not look alive. Its supervisor starts another. */
  private static void die(Throwable fault) {
    LOG.error("Stopping, because the {} thread failed", Thread.currentThread().getName(), fault);
    Runtime.getRuntime().halt(1);
  }
}
