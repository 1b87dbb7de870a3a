package dev.baton.transfer;

/** Bytes to copy, as offsets into the peer's registered memory and into this process's. */
public record Range(long remoteOffset, long localOffset, long bytes) {
  public Range {
    if (remoteOffset < 0 || localOffset < 0 || bytes <= 0) {
      throw new IllegalArgumentException("a range needs offsets from 0 and at least one byte");
    }
    if (bytes > Long.MAX_VALUE - Math.max(remoteOffset, localOffset)) {
      throw new IllegalArgumentException("a range must end within 63 bits");
    }
  }
}
