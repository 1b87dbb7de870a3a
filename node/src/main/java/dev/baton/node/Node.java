package dev.baton.node;

import dev.baton.decode.HttpLenders;
import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.engine.DryRun;
import dev.baton.engine.Engine;
import dev.baton.engine.agent.AgentThread;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.cost.Calibration;
import dev.baton.handoff.pull.Lenders;
import dev.baton.handoff.region.JoinedTransfer;
import dev.baton.handoff.service.Identity;
import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.Role;
import dev.baton.protocol.trust.Trust;
import dev.baton.transfer.Transfer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One boot of a node: a model on a device, its engine, and its pool registered for transfers. */
final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private final AgentThread engineThread = new AgentThread("engine");
  private final AgentThread handoffThread = new AgentThread("handoff");
  private final NodeService service;
  private final Transfer transfer;

  Node(NodeSettings settings, Trust trust) {
    Role pinned = settings.pinnedRole();
    Lenders lenders = pinned == Role.PREFILL ? null : new HttpLenders(trust);
    String id =
        Objects.toString(pinned, "node")
            + "-"
            + HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
    LoadedModel model = LoadedModel.load(settings);
    if (lenders != null) {
      DryRun.on(model.backend(), model.limits());
      model.devices().forEach(Node::compileGather);
    }
    Engine engine =
        new Engine(
            model.backend(),
            model.speculation(),
            model.folder().vocabulary(),
            model.limits(),
            engineThread,
            AgentThread.CLOCK);
    DeviceKind kind = model.devices().getFirst().kind();
    engine.startFrom(new Calibration(model.backend(), kind, model.limits()).quick());
    transfer = JoinedTransfer.open(engine.regions(), settings.transfer());
    Identity self =
        new Identity(
            id,
            pinned,
            ProcessHandle.current().pid(),
            model.deviceNames(),
            model.fingerprint(),
            ModelIdentity.of(model.folder().path(), model.folder().config().shape())
                .withDummyWeights(settings.loadFormat().isDummy())
                .servedAs(settings.servedModelName()),
            HardwareKey.of(model.devices(), settings.threadCount()),
            AgentThread.CLOCK.instant().until(Instant.now()));
    service =
        new NodeService(
            self, engine, transfer, lenders, settings.limits(), handoffThread, AgentThread.CLOCK);
    // The service tells the streams of an engine's fault, and then has the process end.
    engineThread.start(engine, fault -> LOG.error("The engine has failed", fault));
    handoffThread.start(service, Node::die);
    announce(id, model, engine);
  }

  NodeService service() {
    return service;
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

  private static String describe(KvGroup group) {
    return group.blocks() + (group.window() == null ? "" : " (window " + group.window() + ")");
  }

  private static void announce(String id, LoadedModel model, Engine engine) {
    KvLayout layout = engine.layout();
    LOG.info(
        "{} has loaded {} on {}, with {} KV blocks of {} tokens ({} MiB)",
        id,
        model.folder().config().architecture(),
        model.deviceNames(),
        layout.groups().stream().map(Node::describe).collect(Collectors.joining(" + ")),
        layout.blockSize(),
        layout.bytes() >> 20);
    // A stage has a region for each cache group.
    List<String> parts = engine.regions().stream().map(KvRegion::holds).distinct().toList();
    if (parts.size() > 1) {
      LOG.info("Its pool's regions hold {}", parts);
    }
    model.drafter().ifPresent(one -> LOG.info("It speculates with {}", one.argument()));
  }

  /** Without the hand-off thread a node can tell nobody anything. Its supervisor starts another. */
  private static void die(Throwable fault) {
    LOG.error("Stopping, because the hand-off thread failed", fault);
    Runtime.getRuntime().halt(1);
  }
}
