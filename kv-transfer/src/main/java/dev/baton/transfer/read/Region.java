package dev.baton.transfer.read;

/**
 * One of the buffers that a process lets its peers read. A read lands in the reader's own. They are
 * registered in this order, and the ring is of use without the others.
 */
public enum Region {
  /** The staged path's slots, on the host. */
  RING,
  /** Known bytes, on the same device as the memory. */
  PROBE,
  /** The caller's. */
  MEMORY
}
