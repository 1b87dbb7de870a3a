package dev.baton.cli.doctor;

import dev.baton.transfer.host.Transport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the doctor found. Its JSON is the output of {@code --json}.
 *
 * @param ok whether some path works
 * @param device whose memory the transfers moved
 * @param address where they listened
 */
record Report(
    boolean ok,
    String device,
    String address,
    @Nullable Peer peer,
    Host host,
    List<Trial> transfers,
    List<Cure> cures) {

  record Peer(String url, String id, String role, String device) {}

  record Host(
      Ucx ucx,
      Nixl nixl,
      Gpus gpus,
      Rdma rdma,
      MemoryLimits memory,
      Map<String, String> ucxVariables) {}

  /** It has a problem, or else a version and a folder. */
  record Ucx(
      @Nullable String version,
      @Nullable String folder,
      List<Transport> transports,
      @Nullable String problem) {}

  /**
   * NIXL loads unless it has a problem.
   *
   * @param library as BATON_NIXL_LIB gives it
   */
  record Nixl(@Nullable String library, @Nullable String problem) {}

  record Gpus(List<Gpu> devices, @Nullable String problem) {}

  record Gpu(String kind, String name, long bytes, String busId) {}

  /** Both lists hold active ports. This process cannot open those that are denied. */
  record Rdma(List<String> ports, List<String> deniedPorts, boolean gpuDirect) {}

  /** One cause and its cure, and everything that it holds back. */
  record Cure(List<String> subjects, String text) {}
}
