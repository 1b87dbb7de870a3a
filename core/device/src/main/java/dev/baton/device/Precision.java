package dev.baton.device;

/** A floating-point format. */
public enum Precision {
  BF16(2),
  F16(2),
  F32(4);

  private final int bytes;

  Precision(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }
}
