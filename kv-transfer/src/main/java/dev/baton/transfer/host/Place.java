package dev.baton.transfer.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where a process runs. Probes decide which path works; this tells why one does not.
 *
 * @param boot the kernel's boot id; empty, as is the namespace, where there is no /proc
 * @param ucxOptions the {@code UCX_} variables that the user set
 * @param rdma whether it can open an active RDMA port
 * @param gpuDirect whether a kernel module lets RDMA cards reach GPU memory
 */
public record Place(
    String boot,
    String pidNamespace,
    Map<String, String> ucxOptions,
    boolean rdma,
    boolean gpuDirect) {
  public static Place here() {
    Map<String, String> options = new TreeMap<>(System.getenv());
    options.keySet().removeIf(name -> !name.startsWith("UCX_"));
    options = Collections.unmodifiableMap(options);
    Rdma rdma = Rdma.ofThisHost();
    try {
      return new Place(
          Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
          Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString(),
          options,
          !rdma.ports().isEmpty(),
          rdma.reachesGpus());
    } catch (IOException notLinux) {
      return new Place("", "", options, false, false);
    }
  }

  public boolean sharesHostWith(Place other) {
    return boot.equals(other.boot);
  }

  /** Whether the user's UCX_TLS leaves a transport on. {@code shm} is Baton's shared memory. */
  public boolean allows(String transport) {
    if (transport.equals("shm")) {
      return allows("posix") || allows("sysv");
    }
    return TransportList.parse(ucxOptions.getOrDefault("UCX_TLS", "all")).allows(transport);
  }
}
