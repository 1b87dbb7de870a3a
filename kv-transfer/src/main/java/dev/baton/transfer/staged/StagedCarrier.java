package dev.baton.transfer.staged;

import dev.baton.device.Buffer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Carrier;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Handshake;
import java.io.IOException;
import java.nio.channels.SocketChannel;

/** Opens staged routes, each with a connection of its own. Close their queues before closing it. */
public final class StagedCarrier implements Carrier {
  private final Connections receivers = new Connections("transfer-staged", Connections.MAX_LINKS);
  private final Buffer memory;

  public StagedCarrier(Buffer memory) {
    this.memory = memory;
  }

  @Override
  public TransferPath path() {
    return TransferPath.STAGED;
  }

  @Override
  public Route open(Card card, Greeting greeting) {
    SocketChannel channel = Connections.newChannel();
    try {
      Handshake.call(channel, card);
    } catch (IOException e) {
      Connections.hangUp(channel);
      throw new TransferException("a second connection failed: " + e, e);
    }
    StagedReceiver receiver = new StagedReceiver(channel, memory, greeting.bytes());
    receivers.start(channel, receiver);
    return new Route("socket", receiver.reads());
  }

  @Override
  public void close() {
    receivers.close();
  }
}
