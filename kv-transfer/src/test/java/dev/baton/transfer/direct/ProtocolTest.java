package dev.baton.transfer.direct;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtocolTest {
  @ParameterizedTest
  @CsvSource({
    "zero-copy cma/memory, true",
    "zero-copy cuda_ipc/cuda, true",
    "zero-copy 50% on rc_mlx5/mlx5_0:1 and 50% on rc_mlx5/mlx5_1:1, true",
    "zero-copy tcp/lo, false",
    "zero-copy 50% on rc_mlx5/mlx5_0:1 and 50% on tcp/eth0, false",
    "software emulation tcp/lo, false",
    "software emulation rc_mlx5/mlx5_0:1, false",
    "zero-copy, false",
    "'', false"
  })
  void onlyZeroCopyOnANamedTransportOtherThanTcpIsDirect(String description, boolean direct) {
    assertThat(new Protocol(description).isDirect()).isEqualTo(direct);
  }
}
