package dev.baton.transfer.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Rdma;
import dev.baton.transfer.host.TransportList;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The options that Baton gives UCX; docs/transfer.md has the reason for each. They go through the
 * environment, because UCX reads some of them while it is being loaded, and NIXL has no other way.
 */
public final class UcxOptions {
  /** The JDK reads the environment once, so this never shows what is set below. */
  private static final Map<String, String> USERS = System.getenv();

  private static final Map<String, String> FOR_PROCESS =
      Map.ofEntries(
          Map.entry("UCX_ERROR_SIGNALS", ""),
          Map.entry("UCX_DEBUG_SIGNO", "0"),
          Map.entry("UCX_MEM_EVENTS", "n"),
          Map.entry("UCX_MEMTYPE_CACHE", "n"),
          Map.entry("UCX_RNDV_THRESH", "inf"),
          Map.entry("UCX_RESOLVE_REMOTE_EP_ID", "n"),
          Map.entry("UCX_MM_ERROR_HANDLING", "y"),
          Map.entry("UCX_MM_FIFO_SIZE", "16"),
          Map.entry("UCX_MM_RX_BUFS_GROW", "32"),
          Map.entry("UCX_POSIX_SHM_MIN_SIZE", "1mb"),
          Map.entry("UCX_CUDA_IPC_ENABLE_GET_ZCOPY", "on"),
          Map.entry("UCX_ROCM_COPY_DMABUF", "try"),
          Map.entry("UCX_RMA_PPLN_ENABLE", "n"),
          Map.entry("UCX_WARN_UNUSED_ENV_VARS", "n"));

  private UcxOptions() {}

  /** Call it before UCX loads. {@code folder} holds the library, if that is not the system's. */
  public static synchronized void export(@Nullable Path folder) {
    FOR_PROCESS.forEach((name, value) -> set(name, USERS.getOrDefault(name, value)));
    if (folder != null) {
      set("UCX_MODULE_DIR", USERS.getOrDefault("UCX_MODULE_DIR", folder + "/ucx"));
    }
  }

  /** Runs what makes a UCX context, with the transports and the RDMA ports of its own device. */
  public static <T> T newContext(Device device, InetAddress address, Supplier<T> maker) {
    return with(forContext(device, address, Rdma.ofThisHost(), USERS), maker);
  }

  static Map<String, String> forContext(
      Device device, InetAddress address, Rdma rdma, Map<String, String> users) {
    String transports =
        users.getOrDefault("UCX_TLS", device.kind() == DeviceKind.CUDA ? "all" : "^cuda");
    return Map.of(
        "UCX_TLS",
        TransportList.parse(transports).closedToStrangers().toString(),
        "UCX_NET_DEVICES",
        users.getOrDefault("UCX_NET_DEVICES", netDevices(device, address, rdma)));
  }

  /** The variables hold only meanwhile, so no other context and no child process gets them. */
  static synchronized <T> T with(Map<String, String> options, Supplier<T> work) {
    try {
      options.forEach(UcxOptions::set);
      return work.get();
    } finally {
      options.keySet().forEach(name -> set(name, USERS.get(name)));
    }
  }

  /** The RDMA ports nearest the device. */
  static String netDevices(Device device, InetAddress address, Rdma rdma) {
    List<Rdma.Port> ports =
        address.isLoopbackAddress()
            ? List.of()
            : device.busId().map(rdma::nearest).orElseGet(rdma::ports);
    return String.join(",", ports.stream().map(Rdma.Port::name).toList());
  }

  /** Null unsets it. */
  private static void set(String name, @Nullable String value) {
    try (Arena arena = Arena.ofConfined()) {
      int status =
          value == null
              ? (int) libc("unsetenv", ADDRESS).invokeExact(arena.allocateFrom(name))
              : (int)
                  libc("setenv", ADDRESS, ADDRESS, JAVA_INT)
                      .invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), 1);
      if (status != 0) {
        throw new IllegalStateException("the C library refused");
      }
    } catch (Throwable e) {
      throw new TransferException(Fault.PATH_FAILED, "cannot set " + name, e);
    }
  }

  private static MethodHandle libc(String name, MemoryLayout... arguments) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, arguments));
  }
}
