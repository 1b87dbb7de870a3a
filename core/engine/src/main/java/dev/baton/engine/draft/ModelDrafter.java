package dev.baton.engine.draft;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Guesses with a smaller model, one pass for each guess. It computes a sequence's tokens only when
 * it must guess or a block is to be shared, so it costs little while drafts are empty.
 */
public final class ModelDrafter implements Drafter {
  private final Backend backend;
  private final Weights weights;
  private final ModelConfig config;
  private final int maxBatchTokens;
  private final int modelVocabSize;

  /**
   * It owns the back end and the weights.
   *
   * @param modelVocabSize of the model that verifies, which may be padded to another size
   */
  public ModelDrafter(
      Backend backend,
      Weights weights,
      ModelConfig config,
      int maxBatchTokens,
      int modelVocabSize) {
    this.backend = backend;
    this.weights = weights;
    this.config = config;
    this.maxBatchTokens = maxBatchTokens;
    this.modelVocabSize = modelVocabSize;
  }

  @Override
  public int[] draft(List<DraftRequest> requests) {
    int[] counts = new int[requests.size()];
    for (int step = 0; step < Speculation.MAX_GUESSES; step++) {
      List<Integer> going = new ArrayList<>();
      List<Slice> slices = new ArrayList<>();
      for (int i = 0; i < counts.length; i++) {
        DraftRequest request = requests.get(i);
        if (counts[i] == step && step < request.count()) {
          going.add(i);
          slices.add(
              catchUp(
                  request.draftProgress(),
                  request.tokens(),
                  request.length() + step,
                  request.blocks(),
                  request.draw(step)));
        }
      }
      Iterator<Integer> drawn = run(slices).iterator();
      for (int i : going) {
        int token = drawn.next();
        if (token < modelVocabSize) {
          requests.get(i).tokens()[requests.get(i).length() + counts[i]++] = token;
        }
      }
    }
    return counts;
  }

  @Override
  public void follow(List<Progress> batch) {
    List<Slice> slices = new ArrayList<>();
    for (Progress progress : batch) {
      Slice kept = progress.kept();
      DraftProgress draftProgress = progress.draftProgress();
      draftProgress.moveTo(Math.min(draftProgress.prepared(), kept.to()));
      int due = progress.lent() ? kept.to() : kept.to() - kept.to() % backend.layout().blockSize();
      if (draftProgress.prepared() < due) {
        slices.add(catchUp(draftProgress, kept.tokens(), kept.to(), kept.table(0), null));
      }
    }
    run(slices);
  }

  @Override
  public void warmUp() {
    backend.warmUp();
  }

  @Override
  public List<KvRegion> regions() {
    return backend.regions().stream()
        .map(region -> new KvRegion("the draft model", 0, region.buffer(), region.blockBytes()))
        .toList();
  }

  @Override
  public String fingerprint() {
    return "model %s, %s, %s".formatted(weights.digest(), config.rope(), backend.layout().type());
  }

  @Override
  public void close() {
    backend.close();
    weights.close();
  }

  /** The slice that takes the drafter to {@code to}. An id that this model lacks is read as 0. */
  private Slice catchUp(
      DraftProgress draftProgress,
      int[] tokens,
      int to,
      int[] blocks,
      @Nullable SamplingParams draw) {
    int from = draftProgress.prepared();
    draftProgress.moveTo(to);
    int[] known =
        Arrays.stream(tokens, from, to).allMatch(id -> id < config.vocabSize())
            ? tokens
            : Arrays.stream(tokens, 0, to).map(id -> id < config.vocabSize() ? id : 0).toArray();
    int[][] tables = new int[backend.layout().groups().size()][];
    Arrays.fill(tables, blocks); // its own windows free nothing
    return new Slice(known, from, to, tables, draw);
  }

  /** In as many passes as it takes, since what has been put off may not fit in one. */
  private List<Integer> run(List<Slice> slices) {
    List<Integer> drawn = new ArrayList<>();
    int rows = slices.stream().mapToInt(Slice::length).sum();
    for (int from = 0; from < rows; from += maxBatchTokens) {
      List<Slice> pass = Slice.cut(slices, from, Math.min(rows, from + maxBatchTokens));
      Arrays.stream(backend.run(pass)).forEach(drawn::add);
    }
    return drawn;
  }
}
