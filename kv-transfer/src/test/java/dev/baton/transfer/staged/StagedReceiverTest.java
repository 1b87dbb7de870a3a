package dev.baton.transfer.staged;

import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.Encryption;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Listener;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.peer.Purpose;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.SignalPool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real receiver, and an owner that answers its one request from a script. */
class StagedReceiverTest {
  private static final int BYTES = 4096;
  private static final Offer NONE = new Offer.None(Fault.PROVIDER, "scripted");
  private static final Greeting GREETING =
      new Greeting(
          DeviceKind.CPU,
          "",
          Place.here(),
          BYTES,
          new Greeting.Pattern(0, 1),
          BYTES,
          NONE,
          NONE,
          NONE,
          NONE);

  @AutoClose private final HostBuffer memory = new HostDevice().allocate(BYTES);

  @Test
  void aSlotCountsOnceItsCreditIsAccepted() throws IOException {
    succeeds(readFrom(out -> ready(out, 0).put(Protocol.RECEIPT).put((byte) 1)));
  }

  @Test
  void aSlotThatTheOwnerHadTakenBackDoesNotCountThoughItWasCopied() throws IOException {
    fails(
        readFrom(out -> ready(out, 0).put(Protocol.RECEIPT).put((byte) 0)),
        Fault.PATH_FAILED,
        "taken a slot back");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 1, Long.MAX_VALUE})
  void aSlotOutsideTheRingFailsTheRoute(long offset) throws IOException {
    fails(readFrom(out -> ready(out, offset)), Fault.PATH_FAILED);
  }

  @ParameterizedTest
  @ValueSource(bytes = {Protocol.RECEIPT, Protocol.ASK, 99})
  void aMessageOutOfTurnFailsTheRoute(byte tag) throws IOException {
    fails(readFrom(out -> out.put(tag).put((byte) 1)), Fault.PATH_FAILED, "out of turn");
  }

  /** Returns a read that has ended, on a route that has let go of everything. */
  private CompletableFuture<Void> readFrom(Consumer<ByteBuffer> script) throws IOException {
    Listener.Service owner =
        pipe -> {
          pipe.take(1);
          script.accept(pipe.put());
          pipe.take(BYTES);
        };
    SignalPool signals = new SignalPool(2);
    try (Listener listener =
            new Listener(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Encryption.NEVER,
                GREETING,
                Map.of(Purpose.RING, owner));
        ScriptedReader session = new ScriptedReader(listener.card().text(), Purpose.RING).beat()) {
      SlotSource ring = new SlotSource.Shared(new HostDevice().allocate(BYTES), () -> {});
      StagedReceiver receiver =
          new StagedReceiver(
              new Regions(memory, memory, memory), signals, session.pipe, ring, BYTES);
      Thread thread = Thread.ofPlatform().daemon().start(receiver);
      CompletableFuture<Void> read =
          receiver.reads().submit(Region.MEMORY, RangeList.of(new Range(0, 0, BYTES)));
      succeeds(read.handle((_, _) -> true));
      receiver.reads().close(new TransferException(Fault.CLOSED, "done"));
      Connections.awaitEnd(thread);
      assertThat(signals.use().inUse()).isZero();
      return read;
    }
  }

  private static ByteBuffer ready(ByteBuffer out, long offset) {
    return out.put(Protocol.READY).putLong(offset).putLong(1);
  }
}
