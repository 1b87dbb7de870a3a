package dev.baton.model;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model's tensors in their open files. Any thread may read them until this is closed, and gets
 * either the bytes that {@link #digest} covers or a {@link ModelException} that names the file.
 */
public final class Weights implements AutoCloseable {
  private static final String EMBEDDING = "model.embed_tokens.weight";
  private static final String HEAD = "lm_head.weight";

  private final Arena arena;
  private final ModelConfig config;
  private final Tensor embedding;
  private final List<Layer> layers;
  private final Tensor finalNorm;
  private final Tensor head;
  private @Nullable String digest;

  private Weights(Arena arena, Checkpoint stored, ConfigFile file) {
    this.arena = arena;
    config = file.shape();
    int[] table = {config.vocabSize(), config.hiddenSize()};
    embedding = stored.tensor(file.tied() && !stored.has(EMBEDDING) ? HEAD : EMBEDDING, table);
    Tensor output = file.tied() && !stored.has(HEAD) ? embedding : stored.tensor(HEAD, table);
    // Some fine-tunes train a head of their own and leave the flag set. transformers keeps it too.
    head =
        file.tied() && !output.equals(embedding) && WeightsDigest.same(output, embedding)
            ? embedding
            : output;
    layers = IntStream.range(0, config.layers()).mapToObj(i -> layer(stored, file, i)).toList();
    finalNorm = stored.tensor("model.norm.weight", config.hiddenSize());
  }

  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  static Weights map(Path folder, ConfigFile config) {
    Arena arena = Arena.ofShared();
    try {
      return new Weights(arena, new Checkpoint(folder, arena), config);
    } catch (RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  private static Layer layer(Checkpoint stored, ConfigFile file, int index) {
    ModelConfig shape = file.shape();
    int hidden = shape.hiddenSize();
    int queries = shape.heads() * shape.headDim();
    int keys = shape.kvHeads() * shape.headDim();
    int wide = shape.intermediateSize();
    String at = "model.layers." + index + ".";
    return new Layer(
        stored.tensor(at + "input_layernorm.weight", hidden),
        stored.linear(at + "self_attn.q_proj", queries, hidden, file.queryKeyValueBias()),
        stored.linear(at + "self_attn.k_proj", keys, hidden, file.queryKeyValueBias()),
        stored.linear(at + "self_attn.v_proj", keys, hidden, file.queryKeyValueBias()),
        stored.linear(at + "self_attn.o_proj", hidden, queries, file.outputBias()),
        file.headNorms() ? stored.tensor(at + "self_attn.q_norm.weight", shape.headDim()) : null,
        file.headNorms() ? stored.tensor(at + "self_attn.k_norm.weight", shape.headDim()) : null,
        stored.tensor(at + "post_attention_layernorm.weight", hidden),
        stored.linear(at + "mlp.gate_proj", wide, hidden, file.mlpBias()),
        stored.linear(at + "mlp.up_proj", wide, hidden, file.mlpBias()),
        stored.linear(at + "mlp.down_proj", hidden, wide, file.mlpBias()));
  }

  /** Copies the tensors into memory, unless they are there. The files no longer matter then. */
  public synchronized void loadInto(Tensor.Allocator allocator) {
    Tensor.load(tensors(), allocator, arena);
  }

  public Tensor embedding() {
    return embedding;
  }

  public List<Layer> layers() {
    return layers;
  }

  public Tensor finalNorm() {
    return finalNorm;
  }

  /** The same instance as {@link #embedding} when the two are tied. */
  public Tensor head() {
    return head;
  }

  /** The size of all tensors in use, a tied one counted once. */
  public long bytes() {
    return tensors().stream().mapToLong(Tensor::bytes).sum();
  }

  /** Covers every byte in use and the model's shape, but not RoPE, sharding or the path. */
  public synchronized String digest() {
    if (digest == null) {
      digest = WeightsDigest.of(config, tensors());
    }
    return digest;
  }

  private List<Tensor> tensors() {
    List<Tensor> tensors = new ArrayList<>(List.of(embedding, finalNorm));
    if (!head.equals(embedding)) {
      tensors.add(head);
    }
    for (Layer layer : layers) {
      Stream.concat(
              Stream.of(layer.attentionNorm(), layer.queryNorm(), layer.keyNorm(), layer.mlpNorm()),
              Stream.of(
                      layer.query(),
                      layer.key(),
                      layer.value(),
                      layer.output(),
                      layer.gate(),
                      layer.up(),
                      layer.down())
                  .flatMap(linear -> Stream.of(linear.weight(), linear.bias())))
          .filter(Objects::nonNull)
          .forEach(tensors::add);
    }
    return tensors;
  }

  @Override
  public void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }
}
