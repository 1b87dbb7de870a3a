package dev.baton.transfer.staged;

import dev.baton.transfer.Encryption;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Heartbeats;
import dev.baton.transfer.peer.Pipe;
import dev.baton.transfer.peer.Purpose;
import dev.baton.transfer.peer.Session;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;

/** A reader that says just what a test tells it to, on a real connection. */
final class ScriptedReader implements AutoCloseable {
  record Ready(long offset, long epoch) {}

  private final SocketChannel lifeline = Connections.newChannel();
  private final Session session;
  final Pipe pipe;

  /** It is silent on its lifeline until it is told to {@link #beat}. */
  ScriptedReader(String card, Purpose purpose) throws IOException {
    session = new Session(lifeline, Card.parse(card), Encryption.NEVER);
    pipe = session.dial(purpose);
  }

  ScriptedReader beat() {
    session.start(
        "scripted-heartbeat", () -> Heartbeats.exchange(session.lifeline(), "the owner", () -> {}));
    return this;
  }

  Greeting greeting() {
    return session.greeting();
  }

  Ready ask(long offset, int bytes) throws IOException {
    pipe.put().put(Protocol.ASK).put((byte) 0).putInt(1).putLong(offset).putInt(bytes);
    expect(Protocol.READY);
    return new Ready(pipe.take(Long.BYTES).getLong(), pipe.take(Long.BYTES).getLong());
  }

  /** Whether the owner accepted it. */
  boolean credit(Ready slot) throws IOException {
    pipe.put().put(Protocol.CREDIT).putLong(slot.epoch());
    expect(Protocol.RECEIPT);
    return pipe.take(1).get() != 0;
  }

  @Override
  public void close() {
    pipe.close();
    Connections.hangUp(lifeline);
    session.awaitThreads();
  }

  private void expect(byte tag) throws IOException {
    if (pipe.take(1).get() != tag) {
      throw new ProtocolException("expected the message " + tag);
    }
  }
}
