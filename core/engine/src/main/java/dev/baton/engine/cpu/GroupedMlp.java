package dev.baton.engine.cpu;

import dev.baton.model.block.Activation;
import dev.baton.model.block.Expert;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs each chosen expert once, over all the rows that chose it. The others' weights are not read.
 * A row's sums do not depend on its company.
 */
final class GroupedMlp {
  private final Routing routing;
  private final List<Expert> experts;
  private final Workers workers;
  private final Matrix input;
  private final boolean bf16;
  private final Matmul toGate;
  private final Matmul toOutput;
  private final Workers.Task activate;

  // One row for each slot.
  private final Matrix gate;
  private final Matrix up;
  private final Matrix output;

  GroupedMlp(
      Routing routing, List<Expert> experts, Activation activation, Matrix input, Workspace space) {
    this.routing = routing;
    this.experts = experts;
    this.input = input;
    workers = space.workers();
    bf16 =
        Matmul.areBf16(
            experts.stream().flatMap(one -> Stream.of(one.gate(), one.up(), one.down())).toList());
    int slots = Round.MAX_ROWS * routing.topK();
    int width = experts.getFirst().gate().rows();
    gate = space.matrix(slots, width);
    up = space.matrix(slots, width);
    output = space.matrix(slots, input.columns());
    int roomy = Matmul.roomFor(slots, experts.size());
    toGate = space.matmul(roomy, input.columns());
    toOutput = space.matmul(roomy, width);
    activate = Glu.inPlace(activation, gate, up, space);
  }

  void run(int rows) {
    routing.group(rows);
    for (int id = 0; id < experts.size(); id++) {
      if (routing.slotsOf(id) > 0) {
        Expert expert = experts.get(id);
        toGate.group(routing.slotsOf(id)).add(expert.gate(), gate).add(expert.up(), up);
      }
    }
    toGate.run(input, routing.rowOfSlot(), bf16);
    workers.run(rows * routing.topK(), activate);
    for (int id = 0; id < experts.size(); id++) {
      if (routing.slotsOf(id) > 0) {
        toOutput.group(routing.slotsOf(id)).add(experts.get(id).down(), output);
      }
    }
    toOutput.run(gate, null, bf16);
  }

  /** Adds a row's weighted outputs, its best expert's first. */
  void addTo(long target, int row, float scale) {
    for (int choice = row * routing.topK(); choice < (row + 1) * routing.topK(); choice++) {
      RowMath.add(
          target,
          output.row(routing.slot(choice)),
          scale * routing.weight(choice),
          output.columns());
    }
  }
}
