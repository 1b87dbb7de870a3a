package dev.baton.transfer.link;

import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.host.HostDevice;
import dev.baton.transfer.Encryption;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Node;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Route;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** All negotiations of a process share one probe, which a frozen peer must not keep. */
class NegotiatorTest {
  private record Scripted(Supplier<ReadQueue> opening) implements Carrier {
    @Override
    public TransferPath path() {
      return TransferPath.STAGED;
    }

    @Override
    public Route open(Session peer) {
      return new Route("scripted", opening.get());
    }
  }

  @AutoClose private final Node owner = Node.owner(Provider.SOCKET);
  @AutoClose private final Probe probe = new Probe(new HostDevice(), 4096);
  @AutoClose private final SocketChannel socket = Connections.newChannel();
  private final CompletableFuture<TransferException> ending = new CompletableFuture<>();
  private final ReadQueue unanswered = new ReadQueue(4096, 1, () -> {});
  private Session session;

  @BeforeEach
  void meet() throws IOException {
    session = new Session(socket, Card.parse(owner.card()), Encryption.NEVER);
  }

  @Test
  void aProbeEndsWithItsLinkAndNotAtItsOwnDeadline() {
    CompletableFuture<Choice> choice = choose(() -> unanswered);
    soon().until(unanswered::hasNext);

    ending.complete(new TransferException(Fault.PEER_FROZEN, "silent"));

    assertThat(fails(choice, Fault.NO_PATH).rejections())
        .extracting(Rejection::fault)
        .containsExactly(Fault.PEER_FROZEN);
  }

  @Test
  void aPeerThatDoesNotAnswerWhileItsRouteOpensHoldsUpNoOtherProbe() {
    CompletableFuture<ReadQueue> opening = new CompletableFuture<>();
    CompletableFuture<Choice> stuck = choose(opening::join);
    soon().until(() -> opening.getNumberOfDependents() > 0);

    CompletableFuture<Choice> other = choose(() -> unanswered);
    soon().until(unanswered::hasNext);

    ending.complete(new TransferException(Fault.CLOSED, "done"));
    opening.cancel(false);
    List.of(stuck, other).forEach(choice -> fails(choice, Fault.NO_PATH));
  }

  private CompletableFuture<Choice> choose(Supplier<ReadQueue> opening) {
    Negotiator negotiator = new Negotiator(List.of(new Scripted(opening)), probe);
    return CompletableFuture.supplyAsync(
        () -> negotiator.choose(session, List.of(), 1, ending), Thread.ofPlatform()::start);
  }
}
