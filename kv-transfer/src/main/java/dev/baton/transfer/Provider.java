package dev.baton.transfer;

/** The library that moves a process's bytes. Any two processes can fall back to a socket. */
public enum Provider {
  UCX,
  SOCKET
}
