package dev.baton.model.block;

import java.util.List;

/** A gated MLP. */
public record Mlp(Linear gate, Linear up, Linear down, Activation activation, Merge merge)
    implements Block {

  @Override
  public <R> void forward(R input, Operators<R> ops) {
    ops.addLinear(ops.glu(ops.linear(input, List.of(gate, up)), activation), down, merge);
  }

  @Override
  public String shape() {
    return "MLP " + gate.weight().rows();
  }
}
