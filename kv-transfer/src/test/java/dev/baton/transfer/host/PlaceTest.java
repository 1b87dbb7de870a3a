package dev.baton.transfer.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all              | shm      | true
          tcp              | shm      | false
          cma,tcp          | shm      | false
          cma,tcp          | cma      | true
          sm,tcp           | cma      | true
          mm,tcp           | cma      | false
          sysv             | shm      | true
          ^posix           | shm      | true
          ^posix,sysv      | shm      | false
          ^sm              | cma      | false
          ^cuda            | cuda_ipc | false
          ^cuda_copy       | cuda_ipc | true
          rc,cuda          | cuda_ipc | true
          rc,cuda_copy     | cuda_ipc | false
          \\cuda_ipc,tcp   | cuda_ipc | true
          rocm             | rocm_ipc | true
          """)
  void aListOfTransportsIsReadAsUcxReadsIt(String setting, String transport, boolean allowed) {
    Place place = new Place("boot", "pid", Map.of("UCX_TLS", setting), false, false);

    assertThat(place.allows(transport)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "CUDA, false, false, NO_RDMA, at the peer",
    "CUDA, true, false, NO_GPU_DIRECT, nvidia_peermem",
    "CPU, true, false, EMULATED, UCX_NET_DEVICES",
    "CUDA, true, true, EMULATED, ulimit -l"
  })
  void acrossHostsTheFirstThingThatThePeerLacksIsBlamed(
      DeviceKind kind, boolean rdma, boolean gpuDirect, Fault fault, String words) {
    Place here = new Place("one", "pid", Map.of(), true, true);
    Place peer = new Place("other", "pid", Map.of(), rdma, gpuDirect);

    TransferException cause = new Diagnosis(here, peer).ofNoZeroCopy(kind, "the symptom");

    assertThat(cause.fault()).isEqualTo(fault);
    assertThat(cause).hasMessageContainingAll(words, "the symptom");
  }
}
