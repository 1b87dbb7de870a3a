package dev.baton.transfer;

import java.util.Locale;

/** The library behind a process's one-sided reads. Any two processes can fall back to a socket. */
public enum Provider {
  UCX,
  NIXL,
  /** No native library and no shared memory: every link is staged over a socket. */
  SOCKET;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
