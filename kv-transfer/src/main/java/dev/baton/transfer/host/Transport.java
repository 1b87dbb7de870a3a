package dev.baton.transfer.host;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of UCX's transports on one device, such as {@code tcp} on {@code lo}.
 *
 * @param capabilities null if its interface was not opened
 */
public record Transport(String name, String device, @Nullable Capabilities capabilities) {
  /** The two things that the direct path needs of a transport. */
  public record Capabilities(boolean peerErrorHandling, boolean zeroCopyGet) {}

  /** Tells what a provider's copy of UCX has. Any thread may call it. */
  public interface Catalogue {
    Catalogue UNKNOWN = _ -> Optional.empty();

    /** Each device of a same-host transport, or nothing if the library cannot be asked. */
    Optional<List<Transport>> find(String name);
  }

  /** Those that carry direct reads between two processes on one host. */
  public static final List<String> SAME_HOST = List.of("cma", "cuda_ipc", "rocm_ipc");

  /** The one that carries them for memory of this kind. */
  public static String onOneHost(DeviceKind kind) {
    return switch (kind) {
      case CPU -> "cma";
      case CUDA -> "cuda_ipc";
      case ROCM -> "rocm_ipc";
    };
  }

  /** What keeps a same-host transport from direct reads, given the transports that UCX has. */
  public static Optional<TransferException> barToReading(String name, List<Transport> known) {
    return known.stream()
        .filter(transport -> transport.name.equals(name))
        .findFirst()
        .map(Transport::flaw)
        .orElseGet(() -> Optional.of(missing(name)));
  }

  private Optional<TransferException> flaw() {
    if (capabilities == null) {
      return found(Fault.NO_LIBRARY, "does not open; UCX_LOG_LEVEL=debug makes UCX say why");
    }
    if (!capabilities.peerErrorHandling()) {
      String cure = name.equals("rocm_ipc") ? "UCX 1.23 or newer" : "a newer UCX";
      return found(Fault.PEER_ERROR_HANDLING, "lacks peer error handling; needs " + cure);
    }
    return capabilities.zeroCopyGet()
        ? Optional.empty()
        : found(Fault.EMULATED, "lacks zero-copy get; needs a newer UCX");
  }

  private Optional<TransferException> found(Fault fault, String what) {
    return Optional.of(new TransferException(fault, name + " " + what));
  }

  private static TransferException missing(String name) {
    String module = name.replace("_ipc", "");
    String also = name.equals("cma") ? "the kernel allows ptrace" : "the GPU's driver loads";
    return new TransferException(
        Fault.NO_LIBRARY,
        "%s is missing from this UCX; check that its ucx/ folder has libuct_%s.so, that UCX_MODULES allows it and that %s"
            .formatted(name, module, also));
  }
}
