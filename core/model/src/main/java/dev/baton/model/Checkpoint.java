package dev.baton.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Hands a family the tensors that it names, and remembers them. Loading and the fingerprint cover
 * just those, and a stored tensor that was never named stops start-up.
 */
public final class Checkpoint {
  /** Far more than any model has. A wild config.json must not fill the heap. */
  private static final int MAX_TENSORS = 1 << 18;

  private final TensorStore store;
  private final List<Tensor> tensors = new ArrayList<>();
  private final Set<String> claimed = new HashSet<>();

  Checkpoint(TensorStore store) {
    this.store = store;
    ignore(".*\\.inv_freq|.*\\.rotary_emb\\..*"); // RoPE's tables, which old checkpoints hold
  }

  public boolean has(String name) {
    return store.names().contains(name);
  }

  public Tensor tensor(String name, int... shape) {
    return split(name, 1, shape).getFirst();
  }

  /** A tensor that holds several matrices of equal size, one after another. */
  public List<Tensor> split(String name, int parts, int... shape) {
    if (parts > MAX_TENSORS - tensors.size()) {
      throw new ModelException("config.json calls for more than " + MAX_TENSORS + " tensors");
    }
    List<Tensor> found = store.split(name, parts, shape);
    claimed.add(name);
    tensors.addAll(found);
    return found;
  }

  /** Read at once, and no part of the fingerprint. */
  public long[] integers(String name, int length) {
    claimed.add(name);
    return store.integers(name, length);
  }

  /** The original, unless a tensor with other values is stored under the name. */
  public Tensor tiedTo(Tensor original, String name) {
    if (!has(name) || !claimed.add(name)) {
      return original;
    }
    Tensor own = store.split(name, 1, original.rows(), original.columns()).getFirst();
    if (own.hasValuesOf(original)) {
      return original;
    }
    tensors.add(own);
    return own;
  }

  /** Tensors whose names match are no part of the model, and are never read. */
  public void ignore(String names) {
    store.names().stream().filter(Pattern.compile(names).asMatchPredicate()).forEach(claimed::add);
  }

  /** In the order in which they were named. */
  List<Tensor> claimedTensors() {
    List<String> left = store.names().stream().filter(name -> !claimed.contains(name)).toList();
    if (!left.isEmpty()) {
      throw new ModelException(
          "%s have the tensor %s%s, which is no part of the model that config.json describes"
              .formatted(
                  store,
                  left.getFirst(),
                  left.size() == 1 ? "" : " and %d more".formatted(left.size() - 1)));
    }
    return List.copyOf(tensors);
  }
}
