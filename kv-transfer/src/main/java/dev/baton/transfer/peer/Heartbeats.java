package dev.baton.transfer.peer;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;

/**
 * Both ends of a lifeline. No transport can stand in for it: reads of a dead peer's memory go on
 * succeeding, and a stopped process still answers TCP's keepalives.
 */
public final class Heartbeats {
  private static final Duration INTERVAL = Duration.ofMillis(250);

  /** Waits are counted, not time, so a pause of this process is never blamed on its peer. */
  private static final int SILENT_INTERVALS = 10;

  private Heartbeats() {}

  /** Beats until the lifeline ends, and returns why it did. */
  public static TransferException exchange(Connection lifeline, String peer, Runnable onBeat) {
    byte[] beats = new byte[64];
    try {
      lifeline.setTimeout(INTERVAL);
      InputStream in = lifeline.input();
      long lastSent = System.nanoTime();
      for (int silent = 0; silent < SILENT_INTERVALS; ) {
        if (System.nanoTime() - lastSent > INTERVAL.toNanos() / 2) {
          lifeline.bytes().write(ByteBuffer.allocate(1));
          lastSent = System.nanoTime();
        }
        try {
          if (in.read(beats) < 0) {
            throw new IOException("it hung up");
          }
          silent = 0;
          onBeat.run();
        } catch (SocketTimeoutException e) {
          silent++;
        }
      }
      return new TransferException(
          Fault.PEER_FROZEN,
          "the peer at %s has been silent for %s ms"
              .formatted(peer, SILENT_INTERVALS * INTERVAL.toMillis()));
    } catch (IOException e) {
      return e instanceof ClosedChannelException || !lifeline.socket().isOpen()
          ? new TransferException(Fault.CLOSED, "the link is closed")
          : new TransferException(Fault.PEER_GONE, "the peer at " + peer + " has gone", e);
    }
  }
}
