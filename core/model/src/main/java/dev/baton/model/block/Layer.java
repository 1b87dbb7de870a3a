package dev.baton.model.block;

import java.util.List;
import java.util.stream.Stream;

/** A decoder layer: usually attention and then an MLP or experts. At most one block has a cache. */
public record Layer(List<Sublayer> sublayers) {
  /** Blocks that read the same input. */
  public record Sublayer(Input input, List<Block> blocks) {}

  public static Layer of(Input mixerInput, Block mixer, Input mlpInput, Block... mlps) {
    return new Layer(
        List.of(new Sublayer(mixerInput, List.of(mixer)), new Sublayer(mlpInput, List.of(mlps))));
  }

  <R> void forward(Operators<R> ops) {
    for (Sublayer sublayer : sublayers) {
      R input = sublayer.input().read(ops);
      sublayer.blocks().forEach(block -> block.forward(input, ops));
    }
  }

  Stream<Block> blocks() {
    return sublayers.stream().flatMap(sublayer -> sublayer.blocks().stream());
  }
}
