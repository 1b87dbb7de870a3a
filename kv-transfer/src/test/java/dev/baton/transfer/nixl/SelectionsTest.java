package dev.baton.transfer.nixl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import org.junit.jupiter.api.Test;

/** Tables in UCX's format, for hardware that the tests do not have. */
class SelectionsTest {
  private static final String HOST = "host memory from host";
  private static final String GPU = "cuda/GPU0 from cuda/dev[0]";

  @Test
  void namesTheTransportsOfEachKindOfMemory() {
    Selections selections =
        new Selections(
            table(GPU, "zero-copy", "50% on rc_mlx5/mlx5_0:1 and 50% on rc_mlx5/mlx5_1:1")
                + table(HOST, "zero-copy", "cma/memory"));
    assertThat(selections.protocolOfReads(DeviceKind.CUDA).transports()).containsExactly("rc_mlx5");
    assertThat(selections.protocolOfReads(DeviceKind.CPU).transports()).containsExactly("cma");
  }

  @Test
  void aReadThatMayHaveBeenEmulatedIsNotDirect() {
    Selections selections =
        new Selections(
            table(GPU, "zero-copy", "cuda_ipc/cuda")
                + table(GPU, "software emulation", "tcp/lo")
                + table(HOST, "zero-copy", "cma/memory"));
    assertThat(selections.protocolOfReads(DeviceKind.CUDA).isDirect()).isFalse();
    assertThat(selections.protocolOfReads(DeviceKind.CPU).isDirect()).isTrue();
  }

  @Test
  void aReadWithNoTableIsNotDirect() {
    String writes = table(HOST, "zero-copy", "cma/memory").replace("get", "put");
    assertThat(new Selections(writes).protocolOfReads(DeviceKind.CPU).isDirect()).isFalse();
  }

  private static String table(String memory, String protocol, String lanes) {
    return """
    # +---------+-------------+--------+
    # | baton-1 intra-node cfg#1 |
    # | remote memory read by ucp_get*(multi) into %s |
    # +---------+-------------+--------+
    # |  Range  | Description | Config |
    # +---------+-------------+--------+
    # |   0..64 | copy-out    | other/lane |
    # | 65..inf | %s | %s |
    # +---------+-------------+--------+
    """
        .formatted(memory, protocol, lanes);
  }
}
