package dev.baton.transfer.staged;

import dev.baton.device.HostBuffer;
import dev.baton.device.Pin;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Pipe;
import dev.baton.transfer.peer.Purpose;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Route;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** How a reader gets at the bytes of the owner's slots. */
sealed interface SlotSource extends AutoCloseable {
  String transport();

  default Purpose purpose() {
    return Purpose.RING;
  }

  /** Lends {@code use} the bytes of the slot at this offset, in pinned memory. */
  void fetch(Pipe pipe, long offset, long bytes, Consumer<MemorySegment> use) throws IOException;

  /** Ends a fetch that waits for the peer. Any thread may call it. */
  default void interrupt(TransferException cause) {}

  @Override
  default void close() {}

  /** The owner's ring is mapped into this process. */
  record Shared(HostBuffer ring, Pin pin) implements SlotSource {
    @Override
    public String transport() {
      return "shm";
    }

    @Override
    public void fetch(Pipe pipe, long offset, long bytes, Consumer<MemorySegment> use) {
      use.accept(ring.segment().asSlice(offset, bytes));
    }

    @Override
    public void close() {
      try (ring) {
        pin.close();
      }
    }
  }

  /** The provider reads host memory one-sidedly, as an RDMA card does that cannot reach the GPU. */
  record OneSided(Route route, Ring inbound) implements SlotSource {
    @Override
    public String transport() {
      return route.transport();
    }

    @Override
    public void fetch(Pipe pipe, long offset, long bytes, Consumer<MemorySegment> use) {
      Ring.Slot slot = inbound.take();
      try {
        route
            .reads()
            .submit(Region.RING, RangeList.of(new Range(offset, slot.offset(), bytes)))
            .join();
        use.accept(slot.bytes().asSlice(0, bytes));
      } finally {
        inbound.release(slot);
      }
    }

    @Override
    public void interrupt(TransferException cause) {
      route.reads().close(cause);
    }

    @Override
    public void close() {
      interrupt(new TransferException(Fault.CLOSED, "the route is closed"));
    }
  }

  /** The bytes follow their message. */
  record Socket(Ring inbound) implements SlotSource {
    @Override
    public String transport() {
      return "socket";
    }

    @Override
    public Purpose purpose() {
      return Purpose.RING_AND_BYTES;
    }

    @Override
    public void fetch(Pipe pipe, long offset, long bytes, Consumer<MemorySegment> use)
        throws IOException {
      Ring.Slot slot = inbound.take();
      try {
        pipe.receive(slot.bytes().asSlice(0, bytes));
        use.accept(slot.bytes().asSlice(0, bytes));
      } finally {
        inbound.release(slot);
      }
    }
  }
}
