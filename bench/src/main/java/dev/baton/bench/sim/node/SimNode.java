package dev.baton.bench.sim.node;

import dev.baton.bench.sim.Fleet;
import dev.baton.bench.sim.world.Host;
import dev.baton.bench.sim.world.SimThread;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.EngineStats;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Speculation;
import dev.baton.handoff.pull.Lenders;
import dev.baton.handoff.service.Identity;
import dev.baton.handoff.service.NodeService;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import dev.baton.transfer.Fault;
import java.time.Duration;
import java.util.List;

/** One boot of a node, put together as a real one is. */
public final class SimNode {
  public static final String TOKENIZER = "simulated";

  private static final int MAX_JOBS = 1024;
  private static final long MAX_WAITING_TOKENS = 8 << 20;
  private static final Duration MAX_WAIT = Duration.ofMinutes(2);

  /** From the decision to exit until the process has gone. */
  private static final Duration EXIT = Duration.ofMillis(200);

  /** Unwinds a pass that is not to end well. Any other exception ends the whole simulation. */
  private static final class BadPass extends RuntimeException {
    final Seams.PassFate fate;

    BadPass(Seams.PassFate fate) {
      this.fate = fate;
    }
  }

  private final Slot slot;
  private final Host host;
  private final World world;
  private final DigestModel model;
  private final SimThread engineThread;
  private final Engine engine;
  private final SimTransfer transfer;
  private final NodeService service;

  SimNode(Slot slot, Host host, World world) {
    this.slot = slot;
    this.host = host;
    this.world = world;
    Fleet fleet = world.fleet();
    Tuning tuning = world.tuning();
    KvLayout layout = fleet.layout(slot.role());
    Speculation speculation = tuning.seams().speculation();
    model = new DigestModel(layout, tuning.vocabulary(), speculation != null, this::pass);
    engineThread = new SimThread(host, world.weather());
    engine =
        new Engine(
            model, speculation, Vocabulary.EMPTY, engineLimits(slot, world), engineThread, host);
    world.fleet().costs().calibration().ifPresent(engine::startFrom);
    transfer = new SimTransfer(this, world);
    Fingerprint fingerprint =
        new Fingerprint(
            Wire.VERSION, "digest", TOKENIZER, "none", layout.type(), layout.blockSize());
    Role pinned = fleet.isFlexible(slot.role(), slot.index()) ? null : slot.role();
    Identity self = new Identity(host.id(), pinned, 0, "simulated", fingerprint);
    Lenders lenders =
        slot.role() == Role.DECODE
            ? tuning.seams().lenders(host, new SimLenders(host, world))
            : null;
    SimThread handoffThread = new SimThread(host, world.weather());
    service =
        new NodeService(self, engine, transfer, lenders, tuning.limits(), handoffThread, host);
    engineThread.start(this::step, tuning.tick());
    handoffThread.start(service::work, tuning.tick());
    host.onDeath(transfer::close);
    var _ = service.exit().thenRun(() -> host.after(EXIT, host::kill));
  }

  /** As between SIGSTOP and SIGCONT. */
  public void freeze(Duration time) {
    host.freeze();
    world.timeline().after(time.toNanos(), host::thaw);
    if (time.compareTo(SimTransfer.SILENCE) > 0) {
      world
          .timeline()
          .after(SimTransfer.SILENCE.toNanos(), () -> transfer.sever(Fault.PEER_FROZEN));
    }
  }

  public String id() {
    return host.id();
  }

  public Slot slot() {
    return slot;
  }

  public Host host() {
    return host;
  }

  public DigestModel model() {
    return model;
  }

  public NodeService service() {
    return service;
  }

  public EngineStats stats() {
    return engine.stats();
  }

  SimTransfer transfer() {
    return transfer;
  }

  private void pass(List<Slice> batch) {
    Seams.PassFate fate = world.tuning().seams().beforePass(this, batch);
    if (fate != Seams.PassFate.RUNS) {
      throw new BadPass(fate);
    }
    host.spend(world.fleet().costs().pass(batch));
  }

  /** Only the service finds out about a pass that hangs. */
  private boolean step() {
    try {
      return engine.work();
    } catch (BadPass bad) {
      engineThread.halt();
      if (bad.fate == Seams.PassFate.THROWS) {
        engine.stop("the device has failed");
      }
      return false;
    }
  }

  private static EngineLimits engineLimits(Slot slot, World world) {
    Fleet.Nodes size = world.fleet().of(slot.role());
    return new EngineLimits(
        world.tuning().vocabulary(),
        size.maxBatchTokens(),
        size.maxSequences(),
        world.fleet().maxModelLength(),
        MAX_JOBS,
        MAX_WAITING_TOKENS,
        MAX_WAIT);
  }
}
