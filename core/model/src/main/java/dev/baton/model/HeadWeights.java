package dev.baton.model;

import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** An EAGLE-3 head's tensors in their open file, with the guarantees of {@link Weights}. */
public final class HeadWeights implements AutoCloseable {
  private static final String EMBEDDING = "embed_tokens.weight";

  /** What checkpoints carry along from training. Any other unread tensor marks another design. */
  private static final Pattern NEEDLESS =
      Pattern.compile("__metadata__|t2d|verifier.*|.*\\.inv_freq");

  private final Arena arena;
  private final HeadConfig config;
  private final Safetensors file;

  /** Those that have been read, in order. */
  private final Map<String, Tensor> tensors = new LinkedHashMap<>();

  private final Tensor fuse;
  private final Tensor featureNorm;
  private final Layer layer;
  private final Tensor finalNorm;
  private final Tensor output;
  private final Tensor embedding;
  private final int[] tokens;

  private HeadWeights(Path folder, HeadConfig config, Tensor modelEmbedding, Arena arena) {
    this.arena = arena;
    this.config = config;
    file = open(folder, arena);
    int width = config.shape().hiddenSize();
    String at = file.header().has("layers.0.hidden_norm.weight") ? "layers.0." : "midlayer.";
    fuse = read("fc.weight", width, config.taps().size() * modelEmbedding.columns());
    featureNorm = read(at + "hidden_norm.weight", width);
    layer = layer(at, config.shape());
    finalNorm = read("norm.weight", width);
    output = read("lm_head.weight", config.draftVocabSize(), width);
    embedding =
        file.header().has(EMBEDDING) || width != modelEmbedding.columns()
            ? read(EMBEDDING, config.shape().vocabSize(), width)
            : modelEmbedding;
    tokens = readTokens();
    for (String name : file.header().propertyNames()) {
      if (!tensors.containsKey(name) && !name.equals("d2t") && !NEEDLESS.matcher(name).matches()) {
        throw new ModelException(
            "%s has the tensor %s, which is no part of a plain EAGLE-3 head"
                .formatted(file.path(), name));
      }
    }
  }

  /** A head that has no embedding of its own borrows the model's, which must then stay open. */
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  public static HeadWeights load(Path folder, HeadConfig config, Weights model) {
    Arena arena = Arena.ofShared();
    try {
      return new HeadWeights(folder, config, model.embedding(), arena);
    } catch (RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  /** As {@link Weights#loadInto}, which loads a borrowed embedding. */
  public void loadInto(Tensor.Allocator allocator) {
    Tensor.load(tensors.values(), allocator, arena);
  }

  public HeadConfig config() {
    return config;
  }

  /** Makes one feature of the model's three hidden states. */
  public Tensor fuse() {
    return fuse;
  }

  public Tensor featureNorm() {
    return featureNorm;
  }

  /** Its attention reads a token's normalized embedding and then the normalized feature. */
  public Layer layer() {
    return layer;
  }

  public Tensor finalNorm() {
    return finalNorm;
  }

  /** One row for each token that the head can guess. */
  public Tensor output() {
    return output;
  }

  public Tensor embedding() {
    return embedding;
  }

  /** Whether {@link #embedding} is not the model's. */
  public boolean ownsEmbedding() {
    return tensors.containsKey(EMBEDDING);
  }

  /** The model's id for a row of {@link #output}. */
  public int token(int row) {
    return tokens[row];
  }

  /** What one guess reads. */
  public long bytesPerGuess() {
    return tensors.values().stream()
        .filter(tensor -> !tensor.equals(embedding))
        .mapToLong(Tensor::bytes)
        .sum();
  }

  /** Covers the tensors and the shape, however they are stored. */
  public String digest() {
    return WeightsDigest.of(config.shape(), List.copyOf(tensors.values()));
  }

  @Override
  public void close() {
    arena.close();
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

  private Layer layer(String at, ModelConfig shape) {
    int width = shape.hiddenSize();
    int queries = shape.heads() * shape.headDim();
    int keys = shape.kvHeads() * shape.headDim();
    return new Layer(
        read(at + "input_layernorm.weight", width),
        linear(at + "self_attn.q_proj", queries, 2 * width),
        linear(at + "self_attn.k_proj", keys, 2 * width),
        linear(at + "self_attn.v_proj", keys, 2 * width),
        linear(at + "self_attn.o_proj", width, queries),
        null,
        null,
        read(at + "post_attention_layernorm.weight", width),
        linear(at + "mlp.gate_proj", shape.intermediateSize(), width),
        linear(at + "mlp.up_proj", shape.intermediateSize(), width),
        linear(at + "mlp.down_proj", width, shape.intermediateSize()));
  }

  /** The file holds how far each of the model's ids lies past the head's. */
  private int[] readTokens() {
    int count = config.draftVocabSize();
    long[] distances =
        count == config.shape().vocabSize() ? new long[count] : file.integers("d2t", count);
    int[] ids = new int[count];
    for (int row = 0; row < count; row++) {
      long id = row + distances[row];
      if (id < 0 || id >= config.shape().vocabSize()) {
        throw new ModelException(
            "%s: d2t names token id %d, which the model lacks".formatted(file.path(), id));
      }
      ids[row] = (int) id;
    }
    return ids;
  }

  private Linear linear(String name, int outputs, int inputs) {
    return new Linear(read(name + ".weight", outputs, inputs), null);
  }

  private Tensor read(String name, int... shape) {
    return tensors.computeIfAbsent(name, _ -> file.tensor(name, shape));
  }
}
