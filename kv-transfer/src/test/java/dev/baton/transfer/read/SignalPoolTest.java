package dev.baton.transfer.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.transfer.TransferException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalPoolTest {
  @Test
  void waitersAreServedInOrderAndANewcomerGoesLast() {
    SignalPool pool = new SignalPool(2);
    List<CompletableFuture<Void>> asked = Stream.generate(pool::acquire).limit(4).toList();
    assertThat(asked)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, false, false);

    pool.release();
    CompletableFuture<Void> newcomer = pool.acquire();
    assertThat(asked)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, true, false);

    pool.release();
    assertThat(asked.getLast()).isDone();
    assertThat(newcomer).isNotDone();
    assertThat(pool.use().peak()).isEqualTo(2);
  }

  @Test
  void aCopyThatFailsGivesItsSignalBack() {
    SignalPool pool = new SignalPool(2);

    assertThatThrownBy(() ->
            pool.hold(() -> {
              throw new IllegalStateException("broken");
            }))
        .hasMessage("broken");

    assertThat(pool.use().inUse()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "256, UCX_TLS, all, 256",
    "5000, UCX_TLS, all, 896",
    "256, UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS, 64, 56",
    "256, UCX_ROCM_COPY_SIGPOOL_MAX_ELEMS, 9, 7",
    "256, UCX_CUDA_IPC_MAX_EVENTS, 3, 2",
    "256, UCX_CUDA_COPY_MAX_EVENTS, 128, 112",
    "8, UCX_CUDA_COPY_MAX_EVENTS, 128, 8",
    "256, UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS, inf, 256",
    "256, UCX_CUDA_IPC_MAX_EVENTS, -1, 256",
    "256, UCX_CUDA_IPC_MAX_EVENTS, 4294967295, 256",
    "256, UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS, ' 64 ', 56"
  })
  void thePoolStaysUnderTheLowestCapWithRoomForFlushes(
      int wanted, String name, String value, int size) {
    assertThat(SignalPool.sizeUnderCaps(wanted, Map.of(name, value))).isEqualTo(size);
  }

  @Test
  void aCapThatLeavesNoRoomIsRefusedByName() {
    assertThatThrownBy(() -> SignalPool.sizeUnderCaps(256, Map.of("UCX_CUDA_IPC_MAX_EVENTS", "2")))
        .isInstanceOf(TransferException.class)
        .hasMessageContaining("UCX_CUDA_IPC_MAX_EVENTS");
  }
}
