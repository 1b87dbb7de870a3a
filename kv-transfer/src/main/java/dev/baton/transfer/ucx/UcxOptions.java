package dev.baton.transfer.direct;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.TransferException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options that Baton gives UCX; docs/transfer.md has the reason for each. They go through the
 * environment, because UCX reads some of them while it is being loaded.
 */
final class UcxOptions {
  private UcxOptions() {}

  static Map<String, String> of(DeviceKind kind, InetAddress address, @Nullable Path folder) {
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
    if (address.isLoopbackAddress()) {
      options.put("UCX_NET_DEVICES", "lo");
    }
    if (folder != null) {
      options.put("UCX_MODULE_DIR", folder.resolve("ucx").toString());
    }
    return options;
  }

  /** A variable that is already set keeps its value. */
  static void export(Map<String, String> options) {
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
      throw new TransferException("setenv failed", e);
    }
  }
}
