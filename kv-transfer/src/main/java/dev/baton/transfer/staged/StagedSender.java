package dev.baton.transfer.staged;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import dev.baton.transfer.peer.Pipe;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.SignalPool;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The owner's side of one staged route: it packs the ranges that are asked for into slots. */
public final class StagedSender {
  private record Ask(Buffer source, long[] offsets, int[] lengths, long bytes) {}

  private final Regions regions;
  private final Ring ring;
  private final SignalPool signals;
  private final Pipe pipe;
  private final boolean sendsBytes;
  private final Deque<Ask> asks = new ArrayDeque<>();
  private final Deque<Ring.Slot> lent = new ArrayDeque<>();

  public StagedSender(
      Regions regions, Rings rings, SignalPool signals, Pipe pipe, boolean sendsBytes) {
    this.regions = regions;
    this.ring = rings.outbound();
    this.signals = signals;
    this.pipe = pipe;
    this.sendsBytes = sendsBytes;
  }

  /** Serves until the connection ends. Then no credit can arrive, and the slots go back. */
  public void run() throws IOException {
    try (Stream stream = regions.device().newStream()) {
      while (true) {
        Ring.Slot slot = asks.isEmpty() ? null : nextSlot();
        if (slot == null) {
          hear();
        } else {
          lent.add(slot);
          send(asks.remove(), slot, stream);
        }
      }
    } finally {
      lent.forEach(ring::release);
    }
  }

  /** It waits only while it holds none, since its own come back through messages yet to be read. */
  private Ring.@Nullable Slot nextSlot() throws IOException {
    if (!lent.isEmpty()) {
      return ring.poll();
    }
    pipe.flush();
    return ring.take();
  }

  private void send(Ask ask, Ring.Slot slot, Stream stream) throws IOException {
    signals.hold(() -> pack(ask, slot, stream));
    pipe.put().put(Protocol.READY).putLong(slot.offset()).putLong(slot.epoch());
    pipe.send(slot.bytes().asSlice(0, sendsBytes ? ask.bytes() : 0));
  }

  private static void pack(Ask ask, Ring.Slot slot, Stream stream) {
    try {
      long packed = 0;
      for (int i = 0; i < ask.offsets().length; i++) {
        stream.download(
            ask.source(), ask.offsets()[i], slot.bytes().asSlice(packed, ask.lengths()[i]));
        packed += ask.lengths()[i];
      }
    } finally {
      stream.synchronize(); // or a late copy would land in the slot's next use
    }
  }

  private void hear() throws IOException {
    byte tag = pipe.take(1).get();
    switch (tag) {
      case Protocol.ASK -> asks.add(readAsk());
      case Protocol.CREDIT -> credit(pipe.take(Long.BYTES).getLong());
      default -> throw new ProtocolException("a reader sent the unknown message " + tag);
    }
  }

  private void credit(long epoch) throws IOException {
    boolean current = !lent.isEmpty() && lent.getFirst().epoch() == epoch;
    if (current) {
      ring.release(lent.removeFirst());
    }
    pipe.put().put(Protocol.RECEIPT).put((byte) (current ? 1 : 0));
    if (!current) {
      pipe.flush();
    }
  }

  private Ask readAsk() throws IOException {
    ByteBuffer head = pipe.take(1 + Integer.BYTES);
    Buffer source = head.get() == 0 ? regions.memory() : regions.probe();
    int count = head.getInt();
    if (count < 1 || count > Protocol.MAX_RANGES || asks.size() + lent.size() >= Protocol.CREDITS) {
      throw new ProtocolException("a reader asked for more than its credit");
    }
    ByteBuffer body = pipe.take(count * (Long.BYTES + Integer.BYTES));
    long[] offsets = new long[count];
    int[] lengths = new int[count];
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      offsets[i] = body.getLong();
      lengths[i] = body.getInt();
      bytes += lengths[i];
      if (offsets[i] < 0
          || lengths[i] < 1
          || offsets[i] > source.bytes() - lengths[i]
          || bytes > ring.slotBytes()) {
        throw new ProtocolException("a reader asked for bytes out of bounds");
      }
    }
    return new Ask(source, offsets, lengths, bytes);
  }
}
