package dev.baton.transfer.read;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.HostBuffer;

/** This process's buffer for each {@link Region}. */
public record Regions(Buffer memory, Buffer probe, HostBuffer ring) {
  /** The end of the probe's buffer, where any number of reads may land whose bytes nobody wants. */
  public static final long SCRATCH_BYTES = 2 << 20;

  public long scratchOffset() {
    return probe.bytes() - SCRATCH_BYTES;
  }

  public Buffer get(Region region) {
    return switch (region) {
      case MEMORY -> memory;
      case PROBE -> probe;
      case RING -> ring;
    };
  }

  public Device device() {
    return memory.device();
  }
}
