package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Precision;
import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Pipeline;
import dev.baton.engine.stage.Placement;
import dev.baton.model.DType;
import dev.baton.model.block.Attention;
import dev.baton.model.block.Model;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A model on one GPU, or in stages on several. Products, activations and the KV cache are f16 for
 * f16 weights and otherwise bf16; sums, the residual stream and the logits are f32.
 */
public final class GpuBackend implements AsyncBackend {
  /** A pass of fewer rows waits for the weights, not for arithmetic, and is no faster if cut. */
  private static final int MICRO_BATCH_ROWS = 512;

  private final Resources owned = new Resources();
  private final KvLayout layout;
  private final List<GpuStage> stages;
  private final int rowsAtATime;
  private final Pipeline pipeline;

  /** How many picks the latest pass makes. */
  private int drawn;

  /**
   * Copies the weights to the GPUs. They and the GPUs stay the caller's.
   *
   * @throws DeviceException if a library is missing or the model does not fit
   */
  public GpuBackend(Model model, List<Placement> placements, BackendSettings settings) {
    this(model, placements, settings, MICRO_BATCH_ROWS);
  }

  GpuBackend(
      Model model, List<Placement> placements, BackendSettings settings, int microBatchRows) {
    Precision precision = precisionOf(model);
    try {
      List<StagePlan> plans =
          placements.stream()
              .map(at -> new StagePlan(model, at, precision, settings, Map.of()))
              .toList();
      List<StageKernels> loaded = plans.stream().map(it -> StageKernels.load(it, owned)).toList();
      List<KvGroup> pools = PoolPlanner.fit(model, plans, settings);
      stages = loaded.stream().map(it -> new GpuStage(it, pools, settings, owned)).toList();
      int rows = settings.maxBatchTokens();
      rowsAtATime = stages.size() == 1 ? rows : Math.min(rows, microBatchRows);
      pipeline = owned.add(new Pipeline(stages, rowsAtATime));
      String type = precision.name().toLowerCase(Locale.ROOT) + "/gpu/layer,kv,head,token,dim";
      layout = new KvLayout(type, settings.blockSize(), pools);
    } catch (RuntimeException e) {
      try {
        close();
      } catch (DeviceException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public List<KvRegion> regions() {
    return stages.stream().flatMap(stage -> stage.regions().stream()).toList();
  }

  @Override
  public PendingLogits forward(List<Slice> slices) {
    return queue(slices, () -> pipeline.queue(slices));
  }

  @Override
  public void warmUp() {
    stages.forEach(stage -> stage.warmUp(rowsAtATime));
  }

  /** With several stages the picks are on another device than the embeddings. */
  @Override
  public Optional<AsyncBackend> async() {
    return stages.size() == 1 ? Optional.of(this) : Optional.empty();
  }

  @Override
  public PendingLogits follow(List<Slice> slices, int[] picks) {
    if (stages.size() > 1 || picks.length != slices.size()) {
      throw new IllegalArgumentException(
          "only a lone stage can follow, with a pick for each slice");
    }
    for (int i = 0; i < picks.length; i++) {
      if (picks[i] != KNOWN) {
        Objects.checkIndex(picks[i], drawn);
        if (slices.get(i).length() != 1) {
          throw new IllegalArgumentException("a pick is the token of one position");
        }
      }
    }
    return queue(slices, () -> stages.getLast().follow(slices, picks));
  }

  @Override
  public void readLogits(int row, float[] target) {
    stages.getLast().sampling().readLogits(Objects.checkIndex(row, drawn), target);
  }

  @Override
  public boolean kernelFallback() {
    return stages.stream().anyMatch(stage -> stage.kernels().fellBack());
  }

  @Override
  public void close() {
    owned.close();
  }

  List<GpuStage> stages() {
    return stages;
  }

  private PendingLogits queue(List<Slice> slices, Runnable layers) {
    drawn = 0;
    if (slices.isEmpty()) {
      return _ -> () -> new Samples(new int[0]);
    }
    GpuStage last = stages.getLast();
    last.check(slices);
    List<Scoring.Target> targets = Scoring.targets(slices, last.sampling().vocabulary());
    layers.run();
    Batch batch = last.gather(slices);
    drawn = batch.draws().length();
    return last.sampling().queueHead(batch, targets);
  }

  private static Precision precisionOf(Model model) {
    boolean f16 =
        model
            .blocks()
            .anyMatch(
                block -> block instanceof Attention it && it.query().weight().type() == DType.F16);
    return f16 ? Precision.F16 : Precision.BF16;
  }
}
