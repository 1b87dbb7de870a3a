package dev.baton.transfer.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Rdma;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options that Baton gives UCX; docs/transfer.md has the reason for each. They go through the
 * environment, because UCX reads some of them while it is being loaded.
 */
public final class UcxOptions {
  private UcxOptions() {}

  /** {@code folder} holds the library, if that is not the system's. */
  public static Map<String, String> of(Device device, InetAddress address, @Nullable Path folder) {
    DeviceKind kind = device.kind();
    Map<String, String> options = new HashMap<>();
    options.put("UCX_ERROR_SIGNALS", "");
    options.put("UCX_DEBUG_SIGNO", "0");
    options.put("UCX_MEM_EVENTS", "n");
    options.put("UCX_MEMTYPE_CACHE", "n");
    options.put("UCX_RNDV_THRESH", "inf");
    options.put("UCX_TLS", kind == DeviceKind.CUDA ? "^posix,sysv" : "^posix,sysv,cuda");
    if (kind == DeviceKind.CUDA) {
      options.put("UCX_CUDA_IPC_ENABLE_GET_ZCOPY", "on");
    }
    options.put("UCX_RMA_PPLN_ENABLE", "n");
    options.put("UCX_WARN_UNUSED_ENV_VARS", "n");
    options.put("UCX_NET_DEVICES", netDevices(device, address, Rdma.ofThisHost()));
    if (folder != null) {
      options.put("UCX_MODULE_DIR", folder.resolve("ucx").toString());
    }
    return options;
  }

  /** The address's interface, for UCX's own messages, and the RDMA ports nearest the device. */
  static String netDevices(Device device, InetAddress address, Rdma rdma) {
    if (address.isLoopbackAddress()) {
      return "lo";
    }
    List<String> names = new ArrayList<>();
    device
        .busId()
        .map(rdma::nearest)
        .orElseGet(rdma::ports)
        .forEach(port -> names.add(port.name()));
    try {
      NetworkInterface own = NetworkInterface.getByInetAddress(address);
      if (own != null) {
        names.add(own.getName());
      }
    } catch (SocketException e) {
      throw TransferException.of(e);
    }
    return names.isEmpty() ? "all" : String.join(",", names);
  }

  /** A variable that is already set keeps its value. */
  public static void export(Map<String, String> options) {
    Linker linker = Linker.nativeLinker();
    MethodHandle setenv =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("setenv"),
            FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_INT));
    try (Arena arena = Arena.ofConfined()) {
      for (Map.Entry<String, String> option : options.entrySet()) {
        setenv.invokeExact(
            arena.allocateFrom(option.getKey()), arena.allocateFrom(option.getValue()), 0);
      }
    } catch (Throwable e) {
      throw new TransferException(Fault.PATH_FAILED, "setenv failed", e);
    }
  }
}
