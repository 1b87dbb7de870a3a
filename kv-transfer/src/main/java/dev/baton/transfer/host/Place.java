package dev.baton.transfer.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where a process runs. Probes decide which path works; this tells why one does not.
 *
 * @param boot the kernel's boot id; empty, as is the namespace, where there is no /proc
 * @param ucxOptions the {@code UCX_} variables that the user set
 * @param gpuDirect whether a kernel module lets RDMA cards reach GPU memory
 */
public record Place(
    String boot,
    String pidNamespace,
    Map<String, String> ucxOptions,
    boolean rdma,
    boolean gpuDirect) {
  private static final List<String> SHARED_MEMORY = List.of("mm", "sm", "shm");

  /** The names in UCX_TLS that cover a transport, beside its own. */
  private static final Map<String, List<String>> ALIASES =
      Map.of(
          "posix", SHARED_MEMORY,
          "sysv", SHARED_MEMORY,
          "cma", List.of("sm", "shm"),
          "cuda_ipc", List.of("cuda"),
          "rocm_ipc", List.of("rocm"));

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
    String setting = ucxOptions.getOrDefault("UCX_TLS", "all");
    boolean excluding = setting.startsWith("^");
    List<String> names = List.of(setting.replaceAll("[\\^\\\\]", "").split(",", -1));
    boolean named =
        names.contains("all")
            || names.contains(transport)
            || !Collections.disjoint(names, ALIASES.getOrDefault(transport, List.of()));
    return named != excluding;
  }
}
