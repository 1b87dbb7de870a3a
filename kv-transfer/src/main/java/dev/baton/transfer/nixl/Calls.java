package dev.baton.transfer.nixl;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.nixl.capi.Capi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** The conventions of NIXL's C API. */
public final class Calls {
  /** A descriptor's device only has to match its registration: UCX goes by the address. */
  public static final long ANY_DEVICE = 0;

  private Calls() {}

  /** Nearly every failure has the same status, and NIXL prints the cause itself. */
  public static int check(int status, String action) {
    if (status < 0) {
      throw new TransferException(
          Fault.PATH_FAILED, "NIXL could not %s (status %d)".formatted(action, status));
    }
    return status;
  }

  /** The pointer that a call stores through its argument. */
  public static MemorySegment make(String action, ToIntFunction<MemorySegment> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(Capi.C_POINTER);
      check(call.applyAsInt(result), action);
      return result.get(Capi.C_POINTER, 0);
    }
  }

  /** An empty list of ranges to read from or into. */
  public static MemorySegment newList(DeviceKind kind) {
    return make("make a list", list -> Capi.nixl_capi_create_xfer_dlist(memoryType(kind), list));
  }

  static int memoryType(DeviceKind kind) {
    return kind == DeviceKind.CPU ? Capi.NIXL_DRAM() : Capi.NIXL_VRAM();
  }
}
