package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Structs.Array;
import java.util.List;

/**
 * One pass's input as the kernels read it: counts, and addresses on the GPU.
 *
 * @param padded whether rows were added up to a bucket. Then the tokens, the groups and the tables'
 *     address depend on the number of rows alone, so one graph serves every such batch.
 * @param groups one for each of the stage's {@link AttentionGroup}s
 * @param tables the address of all block lists, one after another
 * @param drawRows for each draw, the token of the batch whose logits it picks from
 */
record Batch(
    boolean padded, Array tokens, List<Group> groups, long tables, Array draws, Array drawRows) {

  /**
   * What the layers of one group read.
   *
   * @param blocks the address of the block that each row's KV goes to
   */
  record Group(long blocks, AttentionKernels.Work work) {}

  /** For the head, to take other rows' logits. */
  Batch withDrawRows(Array rows) {
    return new Batch(padded, tokens, groups, tables, draws, rows);
  }

  int rows() {
    return tokens.length();
  }
}
