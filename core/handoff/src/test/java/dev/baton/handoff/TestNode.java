package dev.baton.handoff;

import dev.baton.device.DeviceKind;
import dev.baton.device.HostBuffer;
import dev.baton.engine.Backends;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.agent.Agent;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A real engine over a tiny real model, which runs only when a test steps it. */
final class TestNode implements AutoCloseable {
  static final int BLOCK = 16;
  static final int POOL_BLOCKS = 8;
  static final ModelFolder MODEL =
      ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/models/llama3"));

  private static final Weights WEIGHTS = MODEL.mapWeights();
  private static final int MAX_LENGTH = BLOCK * POOL_BLOCKS;

  /** Not a multiple of the block size, so that chunks end inside blocks. */
  private static final int CHUNK = 24;

  final Queue<Runnable> mailbox = new ConcurrentLinkedQueue<>();
  final Engine engine;
  Agent handoff;
  boolean frozen;
  Runnable duringPass = () -> {};

  private final Backend backend;

  TestNode(InstantSource clock) {
    this(MODEL.config(), WEIGHTS, Split.parse("", ""), clock);
  }

  TestNode(ModelConfig config, Weights weights, Split split, InstantSource clock) {
    BackendSettings settings = new BackendSettings(BLOCK, POOL_BLOCKS, 1, CHUNK, 4, MAX_LENGTH, 1);
    backend =
        Backends.open(
            weights, split.place(split.open(DeviceKind.CPU, 0), config.layers()), settings);
    backend.regions().forEach(region -> ((HostBuffer) region.buffer()).segment().fill((byte) 0xff));
    EngineLimits limits =
        new EngineLimits(config.vocabSize(), CHUNK, 4, MAX_LENGTH, 16, 10_000, Duration.ofHours(1));
    engine = new Engine(new Watched(), limits, mailbox::add, clock);
  }

  MemorySegment memory() {
    return ((HostBuffer) backend.regions().getFirst().buffer()).segment();
  }

  /** Takes one call or does one pass, and tells whether anything happened. */
  boolean step() {
    if (frozen) {
      return false;
    }
    if (handoff != null) {
      handoff.work();
    }
    Runnable call = mailbox.poll();
    if (call != null) {
      call.run();
      return true;
    }
    return (engine.stopped().isEmpty() && engine.work()) || !mailbox.isEmpty();
  }

  @Override
  public void close() {
    backend.close();
  }

  private final class Watched implements Backend {
    @Override
    public PendingLogits forward(List<Slice> batch) {
      duringPass.run();
      return backend.forward(batch);
    }

    @Override
    public KvLayout layout() {
      return backend.layout();
    }

    @Override
    public List<KvRegion> regions() {
      return backend.regions();
    }

    @Override
    public void readLogits(int row, float[] target) {
      backend.readLogits(row, target);
    }

    @Override
    public void close() {}
  }
}
