package dev.baton.model;

import static java.util.Objects.requireNonNull;

import dev.baton.model.block.Model;
import dev.baton.model.family.Eagle3;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;

/** An EAGLE-3 head in its open file, with the guarantees of {@link Weights}. */
public final class HeadWeights implements AutoCloseable {
  private final HeadConfig config;
  private final Eagle3 head;
  private final Weights weights;

  private HeadWeights(HeadConfig config, Eagle3 head, Weights weights) {
    this.config = config;
    this.head = head;
    this.weights = weights;
  }

  /**
   * A head that has no embedding of its own borrows the model's, which must then stay open. If the
   * model's weights are made up, so are the head's.
   */
  public static HeadWeights load(Path folder, HeadConfig config, Weights model) {
    Tensor embedding = requireNonNull(model.model().embedding()).table();
    return Weights.inNewArena(arena -> {
      Checkpoint checkpoint =
          new Checkpoint(
              model.areRandom()
                  ? new RandomStore(embedding.type())
                  : new FileStore(open(folder, arena)));
      Eagle3 head = Eagle3.build(config, checkpoint, embedding);
      return new HeadWeights(config, head, new Weights(arena, head.model(), checkpoint));
    });
  }

  /** As {@link Weights#loadInto}, which loads a borrowed embedding. */
  public void loadInto(Tensor.Allocator allocator) {
    weights.loadInto(allocator);
  }

  public HeadConfig config() {
    return config;
  }

  /** Its head has one row for each token that it can guess. */
  public Model model() {
    return weights.model();
  }

  /** Makes one feature of the model's three hidden states. */
  public Tensor fuse() {
    return head.fuse();
  }

  public Tensor embedding() {
    return head.embedding();
  }

  /** Whether {@link #embedding} is not the model's. */
  public boolean ownsEmbedding() {
    return head.ownsEmbedding();
  }

  /** The model's id for a row of the head's logits. */
  public int token(int row) {
    return head.tokens()[row];
  }

  /** What one guess reads. */
  public long bytesPerGuess() {
    return weights.bytes() - (ownsEmbedding() ? embedding().bytes() : 0);
  }

  public String digest() {
    return weights.digest();
  }

  @Override
  public void close() {
    weights.close();
  }

  private static Safetensors open(Path folder, Arena arena) {
    if (Files.exists(folder.resolve(WeightFiles.WHOLE))) {
      return Safetensors.open(folder.resolve(WeightFiles.WHOLE), arena);
    }
    if (Files.exists(folder.resolve(WeightFiles.TORCH))) {
      return TorchFile.open(folder.resolve(WeightFiles.TORCH), arena);
    }
    throw WeightFiles.absentFromHead(folder.toString());
  }
}
