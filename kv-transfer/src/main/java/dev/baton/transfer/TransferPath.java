package dev.baton.transfer;

import java.util.Locale;

/** The ways that bytes can take, fastest first. */
public enum TransferPath {
  /** The peer's memory is mapped into this process, and a list of ranges is one gather. */
  MAPPED,
  /** One-sided zero-copy reads. */
  DIRECT,
  /** Through a ring of fixed size in the peer's pinned host memory. */
  STAGED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
