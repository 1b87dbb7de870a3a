package dev.baton.transfer;

import static dev.baton.transfer.TransferPath.STAGED;

import dev.baton.device.DeviceKind;
import java.net.InetAddress;
import java.util.Map;

/** Each way that bytes can take within a host, and how a test forces it. */
enum Way {
  MAPPED(TransferPath.MAPPED, "shm", "cuda_ipc"),
  DIRECT(TransferPath.DIRECT, "cma", "cuda_ipc"),
  STAGED_SHARED(STAGED, "shm", "shm"),
  STAGED_ONE_SIDED(STAGED, "cma", "cma"),
  STAGED_SOCKET(STAGED, "socket", "socket");

  final TransferPath path;
  private final String onHost;
  private final String onCuda;

  Way(TransferPath path, String onHost, String onCuda) {
    this.path = path;
    this.onHost = onHost;
    this.onCuda = onCuda;
  }

  static TransferSettings loopback(Provider provider) {
    return TransferSettings.on(InetAddress.getLoopbackAddress()).withProvider(provider);
  }

  String transport(DeviceKind kind) {
    return kind == DeviceKind.CPU ? onHost : onCuda;
  }

  /** For the other process. Leaving out posix and sysv switches Baton's shared memory off. */
  Map<String, String> environment(DeviceKind kind) {
    return this == STAGED_ONE_SIDED
        ? Map.of("UCX_TLS", kind == DeviceKind.CPU ? "cma,tcp" : "cma,tcp,cuda_copy")
        : Map.of();
  }
}
