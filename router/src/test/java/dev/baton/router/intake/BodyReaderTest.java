package dev.baton.router.intake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.router.error.ApiException;
import dev.baton.router.memory.Room;
import dev.baton.router.request.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Sinks;

class BodyReaderTest {
  private static final int MIB = 1 << 20;
  private static final Limits LIMITS = new Limits(1, 64, 1, 1, 1, 1, 1, 1);

  private final EmbeddedChannel channel = new EmbeddedChannel();

  /** It holds one body of the largest size. */
  private final Room room = new Room(2 * MIB, "full");

  private final class Upload {
    final Sinks.Many<ByteBuf> parts = Sinks.many().unicast().onBackpressureBuffer();
    final BodyReader reader = new BodyReader(channel.eventLoop(), room, LIMITS);
    final CompletableFuture<Body> body;

    Upload(long announced) {
      body = reader.read(parts.asFlux(), announced, Unpooled::buffer).toFuture();
      var _ = body.exceptionally(_ -> fail());
    }

    private Body fail() {
      reader.close();
      return null;
    }

    Upload send(int bytes) {
      parts.tryEmitNext(Unpooled.wrappedBuffer(new byte[bytes])).orThrow();
      return this;
    }

    Upload end() {
      parts.tryEmitComplete().orThrow();
      return this;
    }

    int status() {
      return ((ApiException) body.exceptionNow()).status().value();
    }
  }

  @BeforeEach
  void stopTheClock() {
    channel.freezeTime();
  }

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      channel.advanceTimeBy(1, TimeUnit.SECONDS);
      channel.runPendingTasks();
    }
  }

  @Test
  void aStalledUploadThatIsInNobodysWayHasAMinute() {
    Upload stalled = new Upload(MIB).send(MIB - 1);

    pass(59);
    assertThat(stalled.body).isNotDone();
    pass(1);
    assertThat(stalled.status()).isEqualTo(408);
  }

  @Test
  void aStalledUploadGivesWayToOneThatWaits() {
    Upload stalled = new Upload(MIB).send(MIB - 1);
    Upload next = new Upload(MIB).send(MIB).end();
    assertThat(next.body).isNotDone();

    pass(4);

    assertThat(stalled.status()).isEqualTo(408);
    assertThat(next.body.resultNow().size()).isEqualTo(MIB);
  }

  @Test
  void anUploadThatKeepsPaceKeepsItsRoomAndTheWaitOfTheNextIsNotHeldAgainstIt() {
    Upload steady = new Upload(MIB);
    Upload next = new Upload(MIB);
    for (int second = 0; second < 8; second++) {
      steady.send(MIB / 8);
      pass(1);
    }
    assertThat(steady.end().body).isCompleted();
    pass(100);

    steady.reader.close();
    pass(50);

    assertThat(next.send(MIB).end().body).isCompleted();
  }

  @Test
  void aWaitForRoomEndsInA429() {
    assertThat(new Upload(MIB).send(MIB).end().body).isCompleted();
    Upload next = new Upload(MIB);

    pass(120);

    assertThat(next.status()).isEqualTo(429);
  }

  @Test
  void smallBodiesPassALargeStalledOneWhetherOrNotTheirLengthIsAnnounced() {
    new Upload(MIB).send(MIB - 1);
    new Upload(MIB);

    assertThat(new Upload(100).send(100).end().body).isCompleted();
    assertThat(new Upload(-1).send(100).send(100).end().body.resultNow().size()).isEqualTo(200);
  }

  @Test
  void aLargeBodyOfUnknownLengthWaitsItsTurn() {
    Upload first = new Upload(MIB).send(MIB).end();
    Upload chunked = new Upload(-1).send(MIB / 16).send(MIB / 2).end();
    assertThat(chunked.body).isNotDone();

    first.reader.close();

    assertThat(chunked.body.resultNow().size()).isEqualTo(MIB / 16 + MIB / 2);
  }

  @Test
  void aMultitudeOfSmallStalledUploadsGivesWay() {
    List<Upload> stalled = new ArrayList<>();
    while (stalled.size() < 600) {
      stalled.add(new Upload(100).send(99));
    }
    Upload chat = new Upload(100).send(100).end();

    pass(4);

    assertThat(chat.body).isCompleted();
    assertThat(stalled).anyMatch(upload -> upload.body.isDone() && upload.status() == 408);
  }
}
