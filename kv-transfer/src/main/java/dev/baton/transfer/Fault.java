package dev.baton.transfer;

import java.util.Locale;

/** Why a link or a read failed, or a path was rejected. */
public enum Fault {
  /** The peer's process has ended, or has hung up. */
  PEER_GONE,
  /** The peer has stopped sending heartbeats. */
  PEER_FROZEN,
  /** This side closed the link or the transfer. */
  CLOSED,
  /** The call itself is wrong, or is past a stated limit. */
  REFUSED,
  /** No path that the settings allow works. */
  NO_PATH,
  /** Other bytes arrived than the peer holds. */
  WRONG_BYTES,
  /** A path broke, or could not be opened for a reason that has no name here. */
  PATH_FAILED,
  OTHER_HOST,
  OTHER_PID_NAMESPACE,
  OTHER_DEVICE_KIND,
  /** The provider has no such path, or the two sides have different providers. */
  PROVIDER,
  /** A native library is missing or does not start. */
  NO_LIBRARY,
  /** A user's UCX_TLS, or another of their variables, switches the transport off. */
  UCX_SETTING,
  /** UCX drops the transport from endpoints that handle a peer's failure. */
  PEER_ERROR_HANDLING,
  /** UCX would emulate the read, for a reason that has no name here. */
  EMULATED,
  NO_RDMA,
  /** The RDMA card cannot reach GPU memory. */
  NO_GPU_DIRECT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
