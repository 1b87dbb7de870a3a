package dev.baton.transfer;

import dev.baton.device.Buffer;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Handshake;
import dev.baton.transfer.peer.Listener;
import dev.baton.transfer.staged.StagedSender;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;

/**
 * The transfer. Each link keeps the socket on which it met its peer as a lifeline, and ends when
 * that does: reads of a dead peer's GPU memory would otherwise go on succeeding.
 */
final class RegisteredMemory implements Transfer {
  private final Connections lifelines = new Connections("transfer-link", Connections.MAX_LINKS);
  private final Paths paths;
  private final Listener listener;

  RegisteredMemory(TransferSettings settings, Buffer memory) {
    if (settings.address().isAnyLocalAddress()) {
      throw new TransferException(
          "peers cannot find this process at %s; give one of the host's own addresses"
              .formatted(settings.address().getHostAddress()));
    }
    paths = new Paths(settings, memory);
    try {
      Greeting greeting = new Greeting(memory.device().kind(), memory.bytes(), paths.offer());
      listener = new Listener(settings.address(), greeting, new StagedSender(memory));
    } catch (TransferException e) {
      paths.close();
      throw e;
    }
  }

  @Override
  public String card() {
    return listener.card().text();
  }

  @Override
  public CompletableFuture<Link> connect(String peerCard) {
    CompletableFuture<Link> result = new CompletableFuture<>();
    try {
      Card card = Card.parse(peerCard);
      SocketChannel lifeline = Connections.newChannel();
      lifelines.start(lifeline, () -> link(card, lifeline, result));
    } catch (TransferException e) {
      result.completeExceptionally(e);
    }
    return result;
  }

  @Override
  public void close() {
    try (paths;
        listener) {
      lifelines.close();
    }
  }

  private void link(Card card, SocketChannel lifeline, CompletableFuture<Link> result) {
    RoutedLink link;
    try {
      link = paths.open(card, Handshake.call(lifeline, card));
    } catch (IOException | RuntimeException e) {
      String cause = e.getMessage() == null ? "the connection was closed" : e.getMessage();
      result.completeExceptionally(
          new TransferException("cannot link to " + card + ": " + cause, e));
      return;
    }
    link.reads().onClose(() -> Connections.hangUp(lifeline));
    if (!result.complete(link)) {
      link.close();
    }
    try {
      // The peer sends nothing more, so this returns when it is gone.
      lifeline.read(ByteBuffer.allocate(1));
      link.reads().close(new TransferException("the peer at " + card + " has gone"));
    } catch (IOException e) {
      link.reads().close(new TransferException("the link to " + card + " is closed", e));
    }
  }
}
