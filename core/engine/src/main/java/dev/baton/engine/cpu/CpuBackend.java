package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.device.Device;
import dev.baton.device.Stream;
import dev.baton.device.host.HugePages;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Pipeline;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Runs a model with the Vector API: weights as stored, activations as floats and KV as bfloat16.
 *
 * <p>Unless the settings size it, the pool takes 1 GiB, or more if one longest sequence needs it,
 * but at most a quarter of the host's memory. Its pages become resident as they are written.
 *
 * <p>Stages take turns on all the workers, so a split leaves no core idle.
 */
public final class CpuBackend implements Backend {
  private final Network network;
  private final BackendSettings settings;
  private final KvLayout layout;
  private final List<KvRegion> regions = new ArrayList<>();
  private final Scratch scratch;
  private final Workers workers;
  private final Stream stream;
  private final Pipeline pipeline;
  private final List<Decoder> decoders;
  private final Matrix logits;
  private final Sampler[] samplers;
  private final Workers.Task sample = this::sample;

  // The last pass's draws, and the tokens that they picked.
  private final Draw[] wanted;
  private final int[] picked;
  private int draws;

  private boolean closed;

  /** Loads the weights, which must stay open until this is closed. */
  public CpuBackend(
      ModelConfig config, Weights weights, List<Placement> stages, BackendSettings settings) {
    weights.loadInto(HugePages::allocate);
    WarmUp.once(weights.head().type(), stages.getFirst().device());
    this(
        new Network(
            config, weights.embedding(), weights.layers(), weights.finalNorm(), weights.head()),
        stages,
        settings);
  }

  CpuBackend(Network network, Device host, BackendSettings settings) {
    this(network, Placement.whole(host, network.config().layers()), settings);
  }

  private CpuBackend(Network network, List<Placement> stages, BackendSettings settings) {
    this.network = network;
    this.settings = settings;
    Device host = stages.getFirst().device();
    int vocabSize = network.config().vocabSize();
    layout = KvPool.layout(network.config(), settings, host.totalBytes());
    wanted = new Draw[settings.maxSequences()];
    picked = new int[wanted.length];
    scratch = new Scratch(host);
    stream = host.newStream();
    workers = new Workers(settings.threads());
    try {
      decoders = stages.stream().map(this::open).toList();
      logits = scratch.untouched(settings.maxSequences(), vocabSize);
      samplers = new Sampler[workers.count()];
      Arrays.setAll(
          samplers, _ -> new Sampler(vocabSize, scratch.untouched(1, vocabSize).address()));
      pipeline = new Pipeline(decoders, Round.MAX_ROWS);
    } catch (RuntimeException e) {
      release();
      throw e;
    }
  }

  private Decoder open(Placement stage) {
    Layers layers = stage.layers();
    KvPool pool = new KvPool(network.config(), stage.device(), layout, layers.count());
    regions.add(new KvRegion(layers.toString(), 0, pool.buffer(), pool.layout().blockBytes()));
    return new Decoder(network, layers, pool, settings, stream, workers, scratch);
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public List<KvRegion> regions() {
    return List.copyOf(regions);
  }

  @Override
  public int[] run(List<Slice> batch) {
    check(batch);
    pipeline.queue(batch);
    draws = 0;
    for (int i = 0; i < batch.size(); i++) {
      Draw draw = batch.get(i).draw();
      if (draw != null) {
        wanted[draws++] = draw;
      }
    }
    if (draws > 0) {
      decoders.getLast().head(logits);
    }
    workers.run(draws, sample);
    return Arrays.copyOf(picked, draws);
  }

  private void sample(int row, int worker) {
    picked[row] = samplers[worker].pick(logits.row(row), wanted[row]);
  }

  void tap(LayerTap tap) {
    decoders.forEach(decoder -> decoder.tap(tap));
  }

  /** For a drafter's head, which runs between passes. */
  Workers workers() {
    return workers;
  }

  /** Kernels use bare addresses, so all that goes into one is checked here. */
  private void check(List<Slice> batch) {
    if (closed || !network.head().data().scope().isAlive()) {
      throw new IllegalStateException("the back end or its weights are closed");
    }
    Objects.checkFromToIndex(0, batch.size(), settings.maxSequences());
    for (int index = 0; index < batch.size(); index++) {
      Slice slice = batch.get(index);
      Objects.checkFromToIndex(slice.from(), slice.to(), settings.maxModelLength());
      Objects.checkIndex(slice.from(), slice.to());
      for (int position = slice.from(); position < slice.to(); position++) {
        Objects.checkIndex(slice.tokens()[position], network.config().vocabSize());
      }
      layout.check(slice);
    }
  }

  @Override
  public void readLogits(int row, float[] target) {
    long address = logits.row(Objects.checkIndex(row, draws));
    MemorySegment.copy(Raw.MEMORY, JAVA_FLOAT, address, target, 0, logits.columns());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      draws = 0;
      pipeline.close();
      release();
    }
  }

  private void release() {
    workers.close();
    stream.close();
    scratch.close();
    regions.forEach(region -> region.buffer().close());
  }
}
