package dev.baton.model;

import java.util.List;
import java.util.Set;

/** Where named tensors come from. */
interface TensorStore {
  Set<String> names();

  /**
   * A tensor of any rank, cut into equal runs of rows. A row is its last dimension.
   *
   * @throws ModelException if it is missing or has another shape
   */
  List<Tensor> split(String name, int parts, int... shape);

  /** A vector of whole numbers. */
  long[] integers(String name, int length);
}
