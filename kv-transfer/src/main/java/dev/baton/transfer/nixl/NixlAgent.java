package dev.baton.transfer.nixl;

import static dev.baton.transfer.nixl.Calls.check;
import static dev.baton.transfer.nixl.Calls.make;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Protocol;
import dev.baton.transfer.nixl.capi.AgentConfig;
import dev.baton.transfer.nixl.capi.Capi;
import dev.baton.transfer.ucx.UcxOptions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;

/** An agent with the UCX back end and registered buffers. It has no thread and takes no locks. */
public final class NixlAgent implements AutoCloseable {
  /** UCX's context and worker are named after it, and UCX keeps 31 characters. */
  private final String name = "baton-" + HexFormat.of().toHexDigits(new SecureRandom().nextLong());

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final MemorySegment handle;
  private final MemorySegment notifications;

  /** It makes the device current on this thread. */
  public NixlAgent(Device device, InetAddress address) {
    NixlLibrary.load();
    device.makeCurrent();
    try (Arena arena = Arena.ofConfined()) {
      handle =
          make(
              "make an agent",
              agent ->
                  Capi.nixl_capi_create_configured_agent(
                      arena.allocateFrom(name), AgentConfig.allocate(arena), agent));
      closers.push(() -> Capi.nixl_capi_destroy_agent(handle()));
      notifications = make("make a map", Capi::nixl_capi_create_notif_map);
      closers.push(this::destroyNotifications);
      startBackend(device, address, arena);
    } catch (TransferException e) {
      close();
      throw new TransferException(
          Fault.NO_LIBRARY,
          ("%s; see what it has printed, and check the UCX_ variables and that a GPU's driver runs"
                  + " the wheel's release of CUDA")
              .formatted(e.getMessage()),
          e);
    }
  }

  public MemorySegment handle() {
    return handle;
  }

  /** Call it before {@link #metadata}. */
  public void register(Buffer buffer) {
    int type = Calls.memoryType(buffer.device().kind());
    MemorySegment list =
        make("make a list", result -> Capi.nixl_capi_create_reg_dlist(type, result));
    closers.push(() -> Capi.nixl_capi_destroy_reg_dlist(list));
    check(
        Capi.nixl_capi_reg_dlist_add_desc(
            list, buffer.address(), buffer.bytes(), Calls.ANY_DEVICE, NULL, 0),
        "list memory");
    check(Capi.nixl_capi_register_mem(handle, list, NULL), "register memory");
    closers.push(() -> Capi.nixl_capi_deregister_mem(handle, list, NULL));
  }

  /** The agent's name, its address and the keys of its buffers. */
  public byte[] metadata() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(JAVA_LONG);
      MemorySegment data =
          make("describe its agent", result -> Capi.nixl_capi_get_local_md(handle, result, bytes));
      byte[] metadata = data.asSlice(0, bytes.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
      Capi.free(data);
      return metadata;
    }
  }

  /** Opens an endpoint, and returns the peer's name as the C string that later calls need. */
  public MemorySegment meet(byte[] metadata) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment data = arena.allocateFrom(JAVA_BYTE, metadata);
      MemorySegment peer =
          make(
              "reach the peer",
              result -> Capi.nixl_capi_load_remote_md(handle, data, metadata.length, result));
      MemorySegment copy = Arena.ofAuto().allocateFrom(peer.getString(0));
      Capi.free(peer);
      return copy;
    }
  }

  /** A request, not yet posted, that reads each remote range into its local one. */
  public MemorySegment newRead(MemorySegment local, MemorySegment remote, MemorySegment peer) {
    return make(
        "prepare a read",
        request ->
            Capi.nixl_capi_create_xfer_req(
                handle, Capi.NIXL_READ(), local, remote, peer, request, NULL));
  }

  /** What UCX has used for large reads into this kind of memory. */
  public Protocol protocolOfReads(DeviceKind kind) {
    return Selections.of(name).protocolOfReads(kind);
  }

  /** This does not stop the request's copies. */
  public void release(MemorySegment request) {
    Capi.nixl_capi_release_xfer_req(handle, request);
    Capi.nixl_capi_destroy_xfer_req(request);
  }

  /** Lets UCX answer peers. NIXL has no call for that, but does it when asked for notifications. */
  public void progress() {
    check(Capi.nixl_capi_get_notifs(handle, notifications, NULL), "make progress");
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private void destroyNotifications() {
    Capi.nixl_capi_destroy_notif_map(notifications);
  }

  private void startBackend(Device device, InetAddress address, Arena arena) {
    MemorySegment params = make("make parameters", Capi::nixl_capi_create_params);
    closers.push(() -> Capi.nixl_capi_destroy_params(params));
    check(
        Capi.nixl_capi_params_add(
            params, arena.allocateFrom("ucx_error_handling_mode"), arena.allocateFrom("peer")),
        "ask for peer error handling");
    MemorySegment backend =
        UcxOptions.newContext(
            device,
            address,
            () ->
                make(
                    "start UCX",
                    result ->
                        Capi.nixl_capi_create_backend(
                            handle, arena.allocateFrom("UCX"), params, result)));
    closers.push(() -> Capi.nixl_capi_destroy_backend(backend));
  }
}
