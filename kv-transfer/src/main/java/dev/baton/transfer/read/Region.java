package dev.baton.transfer.read;

/** One of the buffers that a process lets its peers read. A read lands in the reader's own. */
public enum Region {
  /** The caller's. */
  MEMORY,
  /** Known bytes, on the same device. */
  PROBE,
  /** The staged path's slots, on the host. */
  RING
}
