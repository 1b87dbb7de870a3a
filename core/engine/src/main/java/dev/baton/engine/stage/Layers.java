package dev.baton.engine.stage;

import java.util.List;
import java.util.Objects;

/** Layers [from, to) of a model that has {@code total}. */
public record Layers(int from, int to, int total) {
  public Layers {
    Objects.checkFromToIndex(from, to, total);
    Objects.checkIndex(from, to);
  }

  public static Layers all(int total) {
    return new Layers(0, total, total);
  }

  public int count() {
    return to - from;
  }

  /** Whether the embedding comes before them. */
  public boolean areFirst() {
    return from == 0;
  }

  /** Whether the head comes after them. */
  public boolean areLast() {
    return to == total;
  }

  public <T> List<T> of(List<T> all) {
    return List.copyOf(all.subList(from, to));
  }

  @Override
  public String toString() {
    return count() == 1 ? "layer " + from : "layers " + from + "-" + (to - 1);
  }
}
