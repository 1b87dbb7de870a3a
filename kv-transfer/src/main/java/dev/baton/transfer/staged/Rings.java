package dev.baton.transfer.staged;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.HostBuffer;
import dev.baton.device.Pin;
import dev.baton.device.host.HostDevice;

/**
 * All the staging memory of a process, pinned once: a ring that it fills for its readers, and a
 * smaller one in which its own reads land. With one for both, two processes could wait on each
 * other.
 */
public final class Rings implements AutoCloseable {
  static final int OUTBOUND_SLOTS = 3 * Protocol.CREDITS;
  private static final int INBOUND_SLOTS = 4;

  // A GPU's slot hides the cost of a message, and the host's stays in the processor's cache.
  private static final int GPU_SLOT_BYTES = 8 << 20;
  private static final int HOST_SLOT_BYTES = 512 << 10;

  private final HostBuffer buffer;
  private final Pin pin;
  private final Ring outbound;
  private final Ring inbound;

  public Rings(Device device) {
    int slotBytes = device.kind() == DeviceKind.CPU ? HOST_SLOT_BYTES : GPU_SLOT_BYTES;
    buffer = new HostDevice().allocate((long) (OUTBOUND_SLOTS + INBOUND_SLOTS) * slotBytes);
    try {
      pin = device.pin(buffer);
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
    outbound = new Ring(buffer.segment(), 0, OUTBOUND_SLOTS, slotBytes);
    inbound = new Ring(buffer.segment(), OUTBOUND_SLOTS, INBOUND_SLOTS, slotBytes);
  }

  public HostBuffer buffer() {
    return buffer;
  }

  public int slotBytes() {
    return outbound.slotBytes();
  }

  Ring outbound() {
    return outbound;
  }

  Ring inbound() {
    return inbound;
  }

  @Override
  public void close() {
    try (buffer) {
      pin.close();
    }
  }
}
