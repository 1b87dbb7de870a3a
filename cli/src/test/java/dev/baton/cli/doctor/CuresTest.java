package dev.baton.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Diagnosis;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.host.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts with hardware that a test cannot count on. */
class CuresTest {
  private static final Report.Rdma GOOD_RDMA =
      new Report.Rdma(List.of("mlx5_0:1"), List.of(), true);
  private static final MemoryLimits UNLIMITED = new MemoryLimits(64 << 20, 1 << 20, null);

  @Test
  void aHostThatLacksNothingGetsNoCure() {
    assertThat(tables(GOOD_RDMA, UNLIMITED, transport("rocm_ipc", true), transport("sysv", false)))
        .contains("H200, 140.0 GiB", "mlx5_0:1", "1.0 MiB free of 64.0 MiB", "unlimited")
        .doesNotContain("Cures");
  }

  @Test
  void rocmIpcWithoutPeerErrorHandlingNeedsANewerUcx() {
    assertThat(tables(GOOD_RDMA, UNLIMITED, transport("rocm_ipc", false)))
        .containsPattern("rocm_ipc +memory +no +yes")
        .contains("rocm_ipc lacks peer error handling; needs UCX 1.23 or newer");
  }

  @Test
  void rdmaNeedsGpuDirectAndLockedMemory() {
    assertThat(
            tables(
                new Report.Rdma(List.of("mlx5_0:1"), List.of(), false),
                new MemoryLimits(0, 0, 65536L)))
        .contains("load nvidia_peermem", "64.0 KiB", "ulimit -l unlimited");
  }

  @Test
  void withoutRdmaALockLimitNeedsNoCure() {
    assertThat(tables(new Report.Rdma(List.of(), List.of(), false), new MemoryLimits(0, 0, 65536L)))
        .contains("staged over TCP")
        .doesNotContain("ulimit", "nvidia_peermem");
  }

  @Test
  void aCardThatCannotBeOpenedIsNamedAndTheFabricIsNotBlamed() {
    assertThat(tables(new Report.Rdma(List.of(), List.of("mlx5_3:1"), true), UNLIMITED))
        .contains("mlx5_3:1 cannot be opened", "/dev/infiniband")
        .doesNotContain("no active port");
  }

  @Test
  void theSoftLockLimitIsTheOneThatCounts(@TempDir Path scratch) throws Exception {
    Path limits = scratch.resolve("limits");
    Files.writeString(limits, "Max locked memory         65536     unlimited     bytes\n");
    assertThat(MemoryLimits.read(scratch, limits).lockedBytes()).isEqualTo(65536);
    Files.writeString(limits, "Max locked memory         unlimited     unlimited     bytes\n");
    assertThat(MemoryLimits.read(scratch, limits).lockedBytes()).isNull();
  }

  @Test
  void aRejectedDirectPathNamesWhatItsTransportLacks() {
    assertThat(rejection(transport("cma", true)))
        .hasMessageContainingAll("cuda_ipc is missing from this UCX", "libuct_cuda.so");
    TransferException lacking = rejection(transport("cuda_ipc", false));
    assertThat(lacking).hasMessageContaining("cuda_ipc lacks peer error handling");
    assertThat(lacking.fault()).isEqualTo(Fault.PEER_ERROR_HANDLING);
    assertThat(rejection(transport("cuda_ipc", true)).fault()).isEqualTo(Fault.EMULATED);
  }

  private static TransferException rejection(Transport only) {
    Place place = new Place("boot", "pid:[1]", Map.of(), false, false);
    return new Diagnosis(place, place, _ -> Optional.of(List.of(only)))
        .ofNoZeroCopy(DeviceKind.CUDA, "it would use tcp");
  }

  private static Transport transport(String name, boolean peerErrorHandling) {
    return new Transport(name, "memory", new Transport.Capabilities(peerErrorHandling, true));
  }

  private static String tables(Report.Rdma rdma, MemoryLimits memory, Transport... transports) {
    Report.Host host =
        new Report.Host(
            new Report.Ucx("1.22.0", "/opt/ucx/lib", List.of(transports), null),
            new Report.Nixl(null, null),
            new Report.Gpus(
                List.of(new Report.Gpu("cuda", "H200", 140L << 30, "0000:3b:00.0")), null),
            rdma,
            memory,
            Map.of());
    return Tables.of(
        new Report(false, "cuda", "127.0.0.1", null, host, List.of(), Cures.of(host, List.of())));
  }
}
