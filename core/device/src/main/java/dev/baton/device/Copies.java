package dev.baton.device;

/** Runs of bytes to copy, as offsets into a source and a target buffer. */
public interface Copies {
  int count();

  long sourceOffset(int index);

  long targetOffset(int index);

  long bytes(int index);
}
