package dev.baton.transfer.nixl;

import static dev.baton.transfer.nixl.Calls.ANY_DEVICE;
import static dev.baton.transfer.nixl.Calls.check;
import static java.lang.foreign.MemorySegment.NULL;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Protocol;
import dev.baton.transfer.nixl.capi.Capi;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads from one region of one peer that travel in one request. It is the {@code Get} of each. */
final class Batch implements Driver.Get {
  private final NixlAgent agent;
  private final MemorySegment peer;
  private final DeviceKind kind;
  private final MemorySegment remote;
  private final MemorySegment local;
  private @Nullable MemorySegment request;
  private @Nullable TransferException failure;
  private boolean stopped;

  Batch(NixlAgent agent, MemorySegment peer, DeviceKind kind) {
    this.agent = agent;
    this.peer = peer;
    this.kind = kind;
    remote = Calls.newList(kind);
    local = Calls.newList(kind);
  }

  boolean isGathering() {
    return request == null && !stopped;
  }

  void add(long from, long to, long bytes) {
    check(Capi.nixl_capi_xfer_dlist_add_desc(remote, from, bytes, ANY_DEVICE), "list a range");
    check(Capi.nixl_capi_xfer_dlist_add_desc(local, to, bytes, ANY_DEVICE), "list a range");
  }

  /** Posts the request or polls it, and returns whether it is done. It throws if that failed. */
  boolean advance() {
    int status;
    if (request == null) {
      request = agent.newRead(local, remote, peer);
      status = Capi.nixl_capi_post_xfer_req(agent.handle(), request, NULL);
    } else {
      status = Capi.nixl_capi_get_xfer_status(agent.handle(), request);
    }
    if (check(status, "read") == Capi.NIXL_SUCCESS()) {
      stop();
    }
    return stopped;
  }

  void fail(TransferException cause) {
    failure = cause;
    stop();
  }

  @Override
  public boolean isDone() {
    if (failure != null) {
      throw failure;
    }
    return stopped;
  }

  @Override
  public Protocol protocol() {
    return agent.protocolOfReads(kind);
  }

  /** It has freed what it held as it stopped. */
  @Override
  public void free() {}

  private void stop() {
    stopped = true;
    if (request != null) {
      agent.release(request);
    }
    Capi.nixl_capi_destroy_xfer_dlist(remote);
    Capi.nixl_capi_destroy_xfer_dlist(local);
  }
}
