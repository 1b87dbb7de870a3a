package dev.baton.bench.transfer;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Encryption;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import java.util.List;
import java.util.Map;

/** What is measured. Each baseline comes before the paths that are compared with it. */
enum Contender {
  NIXL("NIXL"),
  JUCX("bare JUCX loop"),
  UCX_PIPELINE("UCX's host pipeline"),
  UCX_EMULATION("UCX's TCP emulation"),
  MAPPED("mapped"),
  DIRECT("direct"),
  DIRECT_NIXL("direct, provider nixl"),
  STAGED("staged"),
  STAGED_SOCKET("staged, provider socket"),
  STAGED_TLS("staged, provider socket, TLS");

  final String title;

  Contender(String title) {
    this.title = title;
  }

  boolean appliesTo(DeviceKind kind) {
    return this != UCX_PIPELINE || kind != DeviceKind.CPU;
  }

  /** While it runs, any user of the host can read and write its processes' memory. */
  boolean opensUcxPort() {
    return this == UCX_EMULATION;
  }

  List<Contender> baselines() {
    return switch (this) {
      case MAPPED, DIRECT_NIXL -> List.of(NIXL);
      case DIRECT -> List.of(NIXL, JUCX);
      case STAGED -> List.of(UCX_PIPELINE);
      case STAGED_SOCKET -> List.of(UCX_EMULATION);
      case STAGED_TLS -> List.of(STAGED_SOCKET);
      case NIXL, JUCX, UCX_PIPELINE, UCX_EMULATION -> List.of();
    };
  }

  /** For both of its processes, on top of Baton's own options. */
  Map<String, String> environment() {
    return switch (this) {
      case UCX_PIPELINE ->
          Map.of(
              "UCX_TLS",
              "^cuda_ipc,rocm_ipc",
              "UCX_RMA_PPLN_ENABLE",
              "y",
              "UCX_RNDV_FRAG_MEM_TYPES",
              "host",
              "UCX_RNDV_PIPELINE_ERROR_HANDLING",
              "y",
              // UCX's own sizes, since this one does send through shared memory.
              "UCX_MM_FIFO_SIZE",
              "256",
              "UCX_MM_RX_BUFS_GROW",
              "512");
      default -> Map.of();
    };
  }

  Mover open(Buffer memory) {
    return switch (this) {
      case NIXL -> new BareNixl(memory);
      case JUCX, UCX_PIPELINE -> new BareJucx(memory, Map.of());
      case UCX_EMULATION ->
          new BareJucx(memory, Map.of("TLS", "^cuda_ipc,rocm_ipc,sm", "NET_DEVICES", "lo"));
      case MAPPED -> new BatonMover(memory, Provider.UCX, TransferPath.MAPPED);
      case DIRECT -> new BatonMover(memory, Provider.UCX, TransferPath.DIRECT);
      case DIRECT_NIXL -> new BatonMover(memory, Provider.NIXL, TransferPath.DIRECT);
      case STAGED -> new BatonMover(memory, Provider.UCX, TransferPath.STAGED);
      case STAGED_SOCKET -> new BatonMover(memory, Provider.SOCKET, TransferPath.STAGED);
      case STAGED_TLS ->
          new BatonMover(memory, Provider.SOCKET, TransferPath.STAGED, Encryption.ALWAYS);
    };
  }
}
