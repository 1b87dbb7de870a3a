package dev.baton.transfer.staged;

import dev.baton.device.Stream;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Pipe;
import dev.baton.transfer.read.Doorbell;
import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.SignalPool;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** The thread of one staged route. It lands one slot while the owner fills the next. */
final class StagedReceiver implements Runnable {
  private final Regions regions;
  private final SignalPool signals;
  private final Pipe pipe;
  private final SlotSource slots;
  private final Doorbell news = new Doorbell();
  private final ReadQueue reads;
  private final Deque<Piece> asked = new ArrayDeque<>();
  private final Deque<Piece> credited = new ArrayDeque<>();

  /** It takes over the pipe and the source. */
  StagedReceiver(Regions regions, SignalPool signals, Pipe pipe, SlotSource slots, int slotBytes) {
    this.regions = regions;
    this.signals = signals;
    this.pipe = pipe;
    this.slots = slots;
    reads = new ReadQueue(slotBytes, Protocol.MAX_RANGES, news::ring);
    reads.onClose(cause -> {
      pipe.close();
      slots.interrupt(cause);
    });
  }

  ReadQueue reads() {
    return reads;
  }

  @Override
  public void run() {
    try (slots;
        Stream stream = regions.device().newStream()) {
      while (reads.isOpen()) {
        ask();
        if (asked.isEmpty() && credited.isEmpty()) {
          news.await();
        } else {
          hear(stream);
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      reads.close(TransferException.of(e));
    }
    asked.forEach(reads::stopped);
    credited.forEach(reads::stopped);
  }

  private void ask() throws IOException {
    Piece piece;
    while (asked.size() < Protocol.CREDITS && (piece = reads.next()) != null) {
      asked.add(piece);
      ByteBuffer out = pipe.put().put(Protocol.ASK);
      out.put((byte) (piece.region() == Region.PROBE ? 1 : 0)).putInt(piece.count());
      for (int i = 0; i < piece.count(); i++) {
        out.putLong(piece.sourceOffset(i)).putInt((int) piece.bytes(i));
      }
    }
    pipe.flush();
  }

  private void hear(Stream stream) throws IOException {
    byte tag = pipe.take(1).get();
    if (tag == Protocol.READY && !asked.isEmpty()) {
      ByteBuffer ready = pipe.take(2 * Long.BYTES);
      long offset = ready.getLong();
      long epoch = ready.getLong();
      Piece piece = asked.getFirst();
      slots.fetch(
          pipe, offset, piece.bytes(), slot -> signals.hold(() -> land(slot, piece, stream)));
      credited.add(asked.removeFirst());
      pipe.put().put(Protocol.CREDIT).putLong(epoch);
    } else if (tag == Protocol.RECEIPT && !credited.isEmpty()) {
      if (pipe.take(1).get() == 0) {
        throw new ProtocolException("the peer had taken a slot back");
      }
      reads.stopped(credited.removeFirst());
    } else {
      throw new ProtocolException("the peer sent the message " + tag + " out of turn");
    }
  }

  private void land(MemorySegment slot, Piece piece, Stream stream) {
    try {
      long packed = 0;
      for (int i = 0; i < piece.count(); i++) {
        stream.upload(
            slot.asSlice(packed, piece.bytes(i)),
            regions.get(piece.region()),
            piece.targetOffset(i));
        packed += piece.bytes(i);
      }
    } finally {
      stream.synchronize();
    }
  }
}
