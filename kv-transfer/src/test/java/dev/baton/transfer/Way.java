package dev.baton.transfer;

import static dev.baton.transfer.TransferPath.STAGED;

import dev.baton.device.DeviceKind;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Map;

/** Each way that bytes can take within a host, and how a test forces it. */
enum Way {
  MAPPED(TransferPath.MAPPED, "shm"),
  DIRECT(TransferPath.DIRECT, "cma"),
  STAGED_SHARED(STAGED, "shm"),
  STAGED_ONE_SIDED(STAGED, "cma"),
  STAGED_SOCKET(STAGED, "socket");

  final TransferPath path;
  private final String onHost;

  Way(TransferPath path, String onHost) {
    this.path = path;
    this.onHost = onHost;
  }

  static TransferSettings loopback(Provider provider) {
    return TransferSettings.on(InetAddress.getLoopbackAddress()).withProvider(provider);
  }

  String transport(DeviceKind kind) {
    return kind == DeviceKind.CPU || path == STAGED ? onHost : vendor(kind) + "_ipc";
  }

  /** For the other process. Leaving out posix and sysv switches Baton's shared memory off. */
  Map<String, String> environment(DeviceKind kind) {
    return this == STAGED_ONE_SIDED
        ? Map.of("UCX_TLS", kind == DeviceKind.CPU ? "cma" : "cma," + vendor(kind) + "_copy")
        : Map.of();
  }

  private static String vendor(DeviceKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
