package dev.baton.model.block;

import dev.baton.model.Rope;
import dev.baton.model.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The forward pass, from tokens to logits.
 *
 * @param embedding null for a drafter's head, whose caller fills the residual stream
 * @param head the same instance as the embedding's table when the two are tied
 */
public record Model(
    @Nullable Embedding embedding, List<Layer> layers, Norm finalNorm, Tensor head) {

  public record Embedding(Tensor table, float scale) {}

  /** Layers [from, to), with the embedding before the first layer and the head after the last. */
  public <R> void forward(int from, int to, Operators<R> ops) {
    if (from == 0 && embedding != null) {
      ops.embed(embedding.table(), embedding.scale());
    }
    for (int layer = from; layer < to; layer++) {
      ops.beginLayer(layer);
      layers.get(layer).forward(ops);
    }
    if (to == layers.size()) {
      ops.logits(finalNorm, head);
    }
  }

  /** The width of the residual stream. */
  public int hiddenSize() {
    return head.columns();
  }

  public Stream<Block> blocks() {
    return layers.stream().flatMap(Layer::blocks);
  }

  public Stream<Attention> attentions() {
    return blocks().filter(Attention.class::isInstance).map(Attention.class::cast);
  }

  public Stream<Experts> mixtures() {
    return blocks().filter(Experts.class::isInstance).map(Experts.class::cast);
  }

  /** Equal for equal RoPE settings, however the file spelled them. */
  public String describeRope() {
    return ropes().map(Rope::describe).collect(Collectors.joining("; "));
  }

  /** Every other setting and shape. RoPE is left out so that a difference in it can be named. */
  public String describeBlocks() {
    return ropes().map(Rope::toString).reduce(toString(), (text, rope) -> text.replace(rope, ""));
  }

  private Stream<Rope> ropes() {
    return attentions().map(Attention::rope).distinct();
  }

  /** Those without a window come first. */
  public List<CacheGroup> cacheGroups() {
    Map<CacheSpec, List<Integer>> groups = new LinkedHashMap<>();
    for (int layer = 0; layer < layers.size(); layer++) {
      for (CacheSpec spec :
          layers.get(layer).blocks().flatMap(it -> it.cache().stream()).toList()) {
        groups.computeIfAbsent(spec, _ -> new ArrayList<>()).add(layer);
      }
    }
    return groups.entrySet().stream()
        .map(group -> new CacheGroup(group.getKey(), List.copyOf(group.getValue())))
        .sorted(Comparator.comparing(group -> group.spec().window().isPresent()))
        .toList();
  }
}
