package dev.baton.transfer.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.transfer.Node;
import dev.baton.transfer.Outcomes;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StrangersTest {
  @AutoClose private final Node owner = Node.owner(Provider.SOCKET);
  private final List<Socket> strangers = new ArrayList<>();

  @AfterEach
  void hangUp() throws IOException {
    for (Socket stranger : strangers) {
      stranger.close();
    }
  }

  @Test
  void moreSilentCallersThanTheBoundHoldNoMoreThreadsAndLockNoPeerOut() throws IOException {
    for (int i = 0; i < Strangers.MAX + 50; i++) {
      dial();
    }
    try (Node reader = Node.reader(Provider.SOCKET, TransferPath.STAGED)) {
      assertThat(reader.readsAll(reader.connect(owner.card()))).isTrue();
      assertThat(Thread.getAllStackTraces().keySet())
          .filteredOn(thread -> thread.getName().equals("transfer-serve"))
          .hasSizeLessThan(Strangers.MAX + 25);
    }
  }

  @Test
  @Tag("slow")
  void aCallerThatDripsItsHelloIsDroppedBeforeItHasFinished() throws IOException {
    Socket stranger = dial();
    ByteBuffer hello = ByteBuffer.allocate(25).putLong(0, 0x4241544f4e4b5604L);

    Outcomes.soon()
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> {
          try {
            stranger.getOutputStream().write(hello.get());
            return false;
          } catch (IOException dropped) {
            return true;
          }
        });
    assertThat(hello.hasRemaining()).isTrue();
  }

  private Socket dial() throws IOException {
    int port = Card.parse(owner.card()).address().getPort();
    strangers.add(new Socket(InetAddress.getLoopbackAddress(), port));
    return strangers.getLast();
  }
}
