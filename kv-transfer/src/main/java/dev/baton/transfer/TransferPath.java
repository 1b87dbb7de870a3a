package dev.baton.transfer;

import java.util.Locale;

/** The ways that bytes can take, fastest first. */
public enum TransferPath {
  /** One-sided zero-copy reads. */
  DIRECT,
  /** Through host buffers of fixed size and a socket. */
  STAGED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
