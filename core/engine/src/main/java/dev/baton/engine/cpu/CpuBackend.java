package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.device.Device;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Runs a model with the Vector API: weights in place, activations as floats and KV as bfloat16.
 *
 * <p>Unless the settings size it, the pool takes 1 GiB, or more if one longest sequence needs it,
 * but at most a quarter of the host's memory. Its pages become resident as they are written.
 */
public final class CpuBackend implements Backend {
  private final Network network;
  private final BackendSettings settings;
  private final KvPool pool;
  private final Scratch scratch;
  private final Workers workers;
  private final Decoder decoder;
  private final Matrix logits;
  private final Sampler[] samplers;
  private int draws;
  private boolean closed;

  /** The weights must stay open until this is closed. */
  public CpuBackend(ModelConfig config, Weights weights, Device host, BackendSettings settings) {
    WarmUp.once(weights.head().type(), host);
    this(
        new Network(
            config, weights.embedding(), weights.layers(), weights.finalNorm(), weights.head()),
        host,
        settings);
  }

  CpuBackend(Network network, Device host, BackendSettings settings) {
    this.network = network;
    this.settings = settings;
    int vocabSize = network.config().vocabSize();
    pool = new KvPool(network.config(), host, settings);
    scratch = new Scratch(host);
    workers = new Workers(settings.threads());
    try {
      decoder =
          new Decoder(
              network, pool, settings.maxSequences(), settings.maxModelLength(), workers, scratch);
      logits = scratch.untouched(settings.maxSequences(), vocabSize);
      samplers = new Sampler[workers.count()];
      Arrays.setAll(
          samplers, _ -> new Sampler(vocabSize, scratch.untouched(1, vocabSize).address()));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public KvLayout layout() {
    return pool.layout();
  }

  @Override
  public List<KvRegion> regions() {
    return List.of(new KvRegion("all layers", pool.buffer(), layout().blockBytes()));
  }

  @Override
  public int[] run(List<Slice> batch) {
    check(batch);
    decoder.run(batch, logits);
    List<Draw> wanted = batch.stream().map(Slice::draw).filter(Objects::nonNull).toList();
    draws = wanted.size();
    int[] tokens = new int[draws];
    workers.run(
        draws,
        (row, worker) -> tokens[row] = samplers[worker].pick(logits.row(row), wanted.get(row)));
    return tokens;
  }

  /** Kernels use bare addresses, so all that goes into one is checked here. */
  private void check(List<Slice> batch) {
    if (closed || !network.head().data().scope().isAlive()) {
      throw new IllegalStateException("the back end or its weights are closed");
    }
    Objects.checkFromToIndex(0, batch.size(), settings.maxSequences());
    for (Slice slice : batch) {
      Objects.checkFromToIndex(slice.from(), slice.to(), settings.maxModelLength());
      Objects.checkIndex(slice.from(), slice.to());
      for (int position = slice.from(); position < slice.to(); position++) {
        Objects.checkIndex(slice.tokens()[position], network.config().vocabSize());
      }
      for (int i = 0; i < layout().blocksFor(slice.to()); i++) {
        Objects.checkIndex(slice.blocks()[i], layout().blocks());
      }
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
      workers.close();
      scratch.close();
      pool.close();
    }
  }
}
