package dev.baton.model.block;

import java.util.List;

/** A mixture of experts, whose output is added times {@code scale}. */
public record Experts(Router router, List<Expert> experts, Activation activation, float scale)
    implements Block {

  @Override
  public <R> void forward(R input, Operators<R> ops) {
    ops.addExperts(input, router, experts, activation, scale);
  }

  /** Of all experts. */
  public long bytes() {
    return experts.stream().mapToLong(Expert::bytes).sum();
  }

  /** Of the experts that one token chooses. */
  public long chosenBytes() {
    return bytes() / experts.size() * router.topK();
  }

  @Override
  public String shape() {
    return "%d of %d experts of %d"
        .formatted(router.topK(), experts.size(), experts.getFirst().gate().rows());
  }
}
