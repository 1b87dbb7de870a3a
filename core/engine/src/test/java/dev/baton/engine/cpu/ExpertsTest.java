package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.host.HostDevice;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import dev.baton.model.block.Activation;
import dev.baton.model.block.Expert;
import dev.baton.model.block.Router;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExpertsTest {
  private static final int EXPERTS = 5;
  private static final int WIDTH = 8;

  @AutoClose private final Scratch scratch = new Scratch(new HostDevice());
  @AutoClose private final Workers workers = new Workers(2);
  @AutoClose private final Arena arena = Arena.ofShared();
  private final Workspace space = new Workspace(workers, scratch);
  private final Tensor ones = RandomModel.tensor(DType.BF16, WIDTH, filled(WIDTH * WIDTH), arena);

  @Test
  void theLowestIdWinsATieAndWeightsAreRenormalizedIfAsked() {
    float[] logits = {-100, 1, 1, 1, 1};
    Routing plain = route(false, 1, logits);

    assertThat(slots(plain)).containsExactly(0, 1, 1, 0, 0);
    assertThat(plain.weight(0)).isEqualTo(0.25f);
    assertThat(route(true, 1, logits).weight(1)).isEqualTo(0.5f);
  }

  @Test
  void aRowOfNanStillGetsDifferentExperts() {
    float[] logits = new float[EXPERTS];
    Arrays.fill(logits, Float.NaN);

    assertThat(slots(route(true, 1, logits))).containsExactlyInAnyOrder(1, 1, 0, 0, 0);
  }

  /** The others have no memory, so a read of one would end the JVM. */
  @Test
  void aWholeRoundMayChooseTheSameExpertsAndNoOtherIsRead() {
    Tensor absent = new Tensor(DType.BF16, WIDTH, WIDTH, MemorySegment.NULL);
    List<Expert> experts = new ArrayList<>();
    for (Tensor tensor : List.of(absent, ones, absent, absent, ones)) {
      experts.add(new Expert(tensor, tensor, tensor));
    }
    Routing routing = route(true, Round.MAX_ROWS, 0, 3, 0, 0, 3);
    Matrix input = space.matrix(WIDTH);
    IntStream.range(0, Round.MAX_ROWS).forEach(row -> Raw.fill(input.row(row), 0, WIDTH, 4));
    GroupedMlp mlp = new GroupedMlp(routing, experts, Activation.SILU, input, space);
    mlp.run(Round.MAX_ROWS);

    for (int row = 0; row < Round.MAX_ROWS; row++) {
      long sum = scratch.floats(new float[WIDTH]);
      mlp.addTo(sum, row, 0.5f);
      assertThat(Raw.get(sum, WIDTH - 1)).isEqualTo(0.5f * WIDTH * 32 * 32);
    }
  }

  private Routing route(boolean renormalize, int rows, float... logits) {
    Tensor weight = new Tensor(DType.BF16, EXPERTS, WIDTH, MemorySegment.NULL);
    Routing routing = new Routing(new Router(weight, 2, renormalize), space);
    IntStream.range(0, rows).forEach(row -> routing.choose(scratch.floats(logits), row, 0));
    routing.group(rows);
    return routing;
  }

  private static int[] slots(Routing routing) {
    return IntStream.range(0, EXPERTS).map(routing::slotsOf).toArray();
  }

  private static float[] filled(int count) {
    float[] values = new float[count];
    Arrays.fill(values, 1);
    return values;
  }
}
