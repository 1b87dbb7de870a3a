package dev.baton.transfer.staged;

import dev.baton.device.Buffer;
import dev.baton.transfer.Range;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.ReadQueue;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;

/** The thread of one staged link: it asks for pieces and lands them in the memory. */
final class StagedReceiver implements Runnable {
  /** Pieces asked for and not yet landed: the most that a new read waits behind. */
  private static final int CREDITS = 8;

  private final SocketChannel channel;
  private final Buffer memory;
  private final ReadQueue reads;
  private final Semaphore news = new Semaphore(0);
  private final Deque<Piece> asked = new ArrayDeque<>();

  StagedReceiver(SocketChannel channel, Buffer memory, long remoteBytes) {
    this.channel = channel;
    this.memory = memory;
    reads = new ReadQueue(remoteBytes, memory.bytes(), Stage.BYTES, news::release);
    reads.onClose(() -> Connections.hangUp(channel));
  }

  ReadQueue reads() {
    return reads;
  }

  @Override
  public void run() {
    try (Stage stage = new Stage(memory)) {
      while (reads.isOpen()) {
        ask();
        Piece piece = asked.peek();
        if (piece == null) {
          news.acquireUninterruptibly();
        } else {
          stage.receive(channel, piece.range().localOffset(), piece.range().bytes());
          reads.stopped(asked.remove());
        }
        news.drainPermits();
      }
    } catch (IOException | RuntimeException e) {
      reads.close(new TransferException("a staged read failed: " + e, e));
    }
    asked.forEach(reads::stopped);
  }

  private void ask() throws IOException {
    Piece piece;
    while (asked.size() < CREDITS && (piece = reads.next()) != null) {
      asked.add(piece);
      Range range = piece.range();
      new Request(range.remoteOffset(), range.bytes()).write(channel);
    }
  }
}
