package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DirectPathTest extends PathContract {
  DirectPathTest() {
    super(Provider.UCX, TransferPath.DIRECT, "cma");
  }

  @Test
  void readsOfAnySizeNeedNothingOfTheOwner() throws Exception {
    try (Peer frozen = new Peer(Provider.UCX)) {
      Link link = connect(frozen);
      frozen.freeze();
      List<Range> ranges =
          List.of(new Range(9, 0, 1), new Range(77, 8, 300), new Range(5, 4096, 8 << 20));

      assertThat(link.read(ranges)).succeedsWithin(PATIENCE);

      assertHoldsOnly(ranges);
    }
  }
}
