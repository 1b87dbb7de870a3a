package dev.baton.transfer.host;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Names what keeps two processes from a path, and the cure.
 *
 * @param catalogue of this process's UCX, which is asked only when a direct read is rejected
 */
public record Diagnosis(Place here, Place peer, Transport.Catalogue catalogue) {
  public Diagnosis(Place here, Place peer) {
    this(here, peer, Transport.Catalogue.UNKNOWN);
  }

  /** What rules out mapping the peer's memory by this transport, before it is tried. */
  public Optional<TransferException> barToMapping(String transport) {
    if (!here.sharesHostWith(peer)) {
      return found(Fault.OTHER_HOST, "the peer is on another host; run both on one");
    }
    return switchedOff(transport);
  }

  /** What rules out a one-sided read of this kind of memory, before UCX tries and complains. */
  public Optional<TransferException> barToReading(DeviceKind kind) {
    if (here.rdma() && peer.rdma()) {
      return Optional.empty();
    }
    return here.sharesHostWith(peer)
        ? switchedOff(Transport.onOneHost(kind)).or(this::otherPidNamespace)
        : Optional.of(acrossHosts(kind));
  }

  /** Why a mapping failed. */
  public TransferException ofMapping(DeviceKind kind, RuntimeException failure) {
    String cure =
        kind == DeviceKind.CPU
            ? "run both as one user, with /proc mounted"
            : "make both GPUs visible to both, with peer access between them";
    return otherPidNamespace()
        .orElseGet(() ->
            new TransferException(Fault.PATH_FAILED, failure.getMessage() + "; " + cure, failure));
  }

  /**
   * Why UCX has no zero-copy read of the peer's memory of this kind.
   *
   * @param symptom what it did instead
   */
  public TransferException ofNoZeroCopy(DeviceKind kind, String symptom) {
    TransferException cause = here.sharesHostWith(peer) ? onOneHost(kind) : acrossHosts(kind);
    return new TransferException(cause.fault(), cause.getMessage() + " (" + symptom + ")");
  }

  public static TransferException otherDeviceKind(DeviceKind here, DeviceKind peer) {
    return new TransferException(
        Fault.OTHER_DEVICE_KIND,
        "the peer's memory is on %s and this process's on %s; keep both on one kind of device"
            .formatted(peer, here));
  }

  /** What lets an RDMA card reach this kind of GPU. */
  public static String gpuDirectDrivers(DeviceKind kind) {
    return (kind == DeviceKind.CUDA ? "nvidia_peermem" : "ROCm's own amdgpu")
        + ", or a driver with dma-buf";
  }

  private TransferException onOneHost(DeviceKind kind) {
    String transport = Transport.onOneHost(kind);
    return switchedOff(transport)
        .or(() ->
            catalogue.find(transport).flatMap(known -> Transport.barToReading(transport, known)))
        .or(this::otherPidNamespace)
        .or(() ->
            where(place -> !place.ucxOptions().getOrDefault("UCX_RNDV_THRESH", "inf").equals("inf"))
                .flatMap(side ->
                    found(
                        Fault.PEER_ERROR_HANDLING,
                        "with UCX_RNDV_THRESH set %s, peer error handling drops %s; unset it, or set it to inf"
                            .formatted(side, transport))))
        .orElseGet(() ->
            new TransferException(
                Fault.EMULATED,
                kind == DeviceKind.CPU
                    ? "UCX does not use cma; run both as one user that may ptrace the other, with room in /dev/shm, and see baton doctor"
                    : "UCX does not use %s; run both as one user in one IPC namespace, with room in /dev/shm and both GPUs visible, and see baton doctor"
                        .formatted(transport)));
  }

  private TransferException acrossHosts(DeviceKind kind) {
    return where(place -> !place.rdma())
        .flatMap(side ->
            found(
                Fault.NO_RDMA,
                "no active RDMA port can be opened %s; give both hosts one, and a container its device in /dev/infiniband"
                    .formatted(side)))
        .or(() ->
            where(place -> kind != DeviceKind.CPU && !place.gpuDirect())
                .flatMap(side ->
                    found(
                        Fault.NO_GPU_DIRECT,
                        "the RDMA card cannot reach GPU memory %s; load %s"
                            .formatted(side, gpuDirectDrivers(kind)))))
        .orElseGet(() ->
            new TransferException(
                Fault.EMULATED,
                "UCX does not use RDMA; check that the cards reach each other, that UCX_TLS and"
                    + " UCX_NET_DEVICES allow them, and that ulimit -l is unlimited"));
  }

  private Optional<TransferException> switchedOff(String transport) {
    return where(place -> !place.allows(transport))
        .flatMap(side ->
            found(
                Fault.UCX_SETTING,
                "UCX_TLS %s leaves out %s; unset it, or add that".formatted(side, transport)));
  }

  private Optional<TransferException> otherPidNamespace() {
    return here.pidNamespace().equals(peer.pidNamespace())
        ? Optional.empty()
        : found(
            Fault.OTHER_PID_NAMESPACE,
            "the peer is in another PID namespace; run both in one container, or share the namespace");
  }

  private Optional<String> where(Predicate<Place> test) {
    if (test.test(here)) {
      return Optional.of(test.test(peer) ? "on both sides" : "here");
    }
    return test.test(peer) ? Optional.of("at the peer") : Optional.empty();
  }

  private static Optional<TransferException> found(Fault fault, String message) {
    return Optional.of(new TransferException(fault, message));
  }
}
