package dev.baton.model;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes up any tensor that is asked for. The embeddings outweigh what the layers add, so tokens
 * keep apart to the last layer and routers spread them evenly over the experts.
 */
record RandomStore(DType type) implements TensorStore {
  private static final float VECTOR_AMPLITUDE = 0.1f;

  @Override
  public Set<String> names() {
    return Set.of();
  }

  @Override
  public List<Tensor> split(String name, int parts, int... shape) {
    int columns = shape[shape.length - 1];
    float mean = name.endsWith("norm.weight") ? 1 : 0;
    float amplitude =
        shape.length == 1
            ? VECTOR_AMPLITUDE
            : name.contains("embed_tokens") ? 1 : (float) (0.5 / Math.sqrt(columns));
    int rows = Tensor.rowsOf(name, shape) / parts;
    return IntStream.range(0, parts)
        .mapToObj(part -> new RandomValues(type, seed(name, part), mean, amplitude))
        .map(values -> new Tensor(type, rows, columns, values))
        .toList();
  }

  @Override
  public long[] integers(String name, int length) {
    return new long[length];
  }

  private static long seed(String name, int part) {
    return RandomValues.mix((long) name.hashCode() << Integer.SIZE | part);
  }
}
