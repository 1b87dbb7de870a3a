package dev.baton.cli.doctor;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.host.Transport;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the cure for whatever is missing. One that mends several things stands once. */
final class Cures {
  private final Map<String, Set<String>> subjects = new LinkedHashMap<>();

  private Cures() {}

  static List<Report.Cure> of(Report.Host host, List<Trial> trials) {
    Cures cures = new Cures();
    trials.forEach(cures::ofTrial);
    cures.add("UCX", host.ucx().problem());
    cures.ofTransports(host.ucx().transports());
    cures.add("NIXL", host.nixl().problem());
    cures.add("GPU", host.gpus().problem());
    cures.ofRdma(host);
    return cures.subjects.entrySet().stream()
        .map(cure -> new Report.Cure(List.copyOf(cure.getValue()), cure.getKey()))
        .toList();
  }

  private void ofTrial(Trial trial) {
    for (Rejection rejection : trial.rejections()) {
      boolean unreached = Set.of(Fault.PEER_GONE, Fault.PEER_FROZEN).contains(rejection.fault());
      add(
          trial.provider() + " " + trial.path(),
          rejection.reason()
              + (unreached
                  ? "; a node's transfer port is not its HTTP port, and must be open to this host too"
                  : ""));
    }
  }

  private void ofTransports(List<Transport> transports) {
    transports.stream()
        .map(Transport::name)
        .filter(Transport.SAME_HOST::contains)
        .forEach(name ->
            Transport.barToReading(name, transports)
                .ifPresent(bar -> add("UCX", bar.getMessage())));
  }

  private void ofRdma(Report.Host host) {
    if (host.rdma().ports().isEmpty() && !host.rdma().deniedPorts().isEmpty()) {
      add(
          "RDMA",
          ("%s cannot be opened, so links to other hosts are staged over TCP; let this user read and"
                  + " write the card's device in /dev/infiniband, and give it to a container")
              .formatted(String.join(", ", host.rdma().deniedPorts())));
      return;
    }
    if (host.rdma().ports().isEmpty()) {
      add(
          "RDMA",
          "there is no active port, so links to other hosts are staged over TCP; bring up an"
              + " InfiniBand or RoCE port, and give a container /dev/infiniband");
      return;
    }
    if (!host.gpus().devices().isEmpty() && !host.rdma().gpuDirect()) {
      add(
          "GPUDirect",
          "no peer-memory module is loaded, so without dma-buf links to other hosts are staged;"
              + " load nvidia_peermem, or for AMD ROCm's own amdgpu");
    }
    if (host.memory().lockedBytes() != null) {
      add(
          "locked memory",
          "RDMA locks the whole KV pool; set ulimit -l unlimited, or give a container IPC_LOCK");
    }
  }

  private void add(String subject, @Nullable String text) {
    if (text != null) {
      subjects.computeIfAbsent(text, _ -> new LinkedHashSet<>()).add(subject);
    }
  }
}
