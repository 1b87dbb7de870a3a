package dev.baton.model.block;

import dev.baton.model.Tensor;

/** One gated MLP of a mixture. A layer's experts have one shape. */
public record Expert(Tensor gate, Tensor up, Tensor down) {
  long bytes() {
    return gate.bytes() + up.bytes() + down.bytes();
  }
}
