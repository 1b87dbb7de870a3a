package dev.baton.transfer.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.Damage;
import dev.baton.transfer.Link;
import dev.baton.transfer.Memory;
import dev.baton.transfer.Node;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Purpose;
import dev.baton.transfer.staged.ScriptedReader.Ready;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An owner with one good reader, and others that are late or wrong. */
@EnabledOnOs(OS.LINUX)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StagedSenderTest {
  private static final int BYTES = 4096;

  @AutoClose private final Node owner = Node.owner(Provider.UCX);
  @AutoClose private final Node good = Node.reader(Provider.UCX, TransferPath.STAGED);
  private final Link link = good.connect(owner.card());

  @Test
  void aCreditFromASlotsLastRoundIsDroppedAndDoesNotFreeItForOthers() throws IOException {
    try (ScriptedReader reader = reader().beat();
        HostBuffer ring = ringOf(reader.greeting())) {
      Ready earlier = reader.ask(0, BYTES);
      assertThat(reader.credit(earlier)).isTrue();
      Ready current = reader.ask(777, BYTES);

      assertThat(reader.credit(earlier)).isFalse();
      assertThat(good.readsAll(link)).isTrue();

      assertHolds(ring, current, 777);
      assertThat(reader.credit(current)).isTrue();
    }
  }

  @Test
  @Tag("slow")
  void creditsHeldBackUntilTheWholeRingIsTakenBackAreDropped() throws IOException {
    List<ScriptedReader> silent = List.of(reader(), reader(), reader());
    List<Ready> held = new ArrayList<>();
    for (int i = 0; i < Rings.OUTBOUND_SLOTS; i++) {
      held.add(silent.get(i / Protocol.CREDITS).ask(0, BYTES));
    }
    assertThat(held).extracting(Ready::offset).doesNotHaveDuplicates();

    assertThat(good.readsAll(link)).as("a read that had to wait for a slot").isTrue();

    try (ScriptedReader next = reader().beat();
        HostBuffer ring = ringOf(next.greeting())) {
      Ready current = next.ask(777, BYTES);
      for (ScriptedReader late : silent) {
        assertThatIOException().isThrownBy(() -> late.pipe.take(1));
        late.close();
      }
      for (Ready old : held) {
        assertThat(next.credit(old)).isFalse();
      }
      assertThat(good.readsAll(link)).isTrue();
      assertHolds(ring, current, 777);
      assertThat(next.credit(current)).isTrue();
    }
  }

  static List<Arguments> malformed() {
    return List.of(
        ring("an unknown tag", out -> out.put((byte) 99)),
        ring("the owner's own tag", out -> out.put(Protocol.READY)),
        ring("no ranges", out -> ask(out, 0)),
        ring("a negative count", out -> ask(out, -1)),
        ring("too many ranges", out -> ask(out, Integer.MAX_VALUE)),
        ring("a negative offset", out -> ask(out, 1).putLong(-1).putInt(1)),
        ring("a negative length", out -> ask(out, 1).putLong(0).putInt(-1)),
        ring("a range past the end", out -> ask(out, 1).putLong(Memory.BYTES).putInt(1)),
        ring("an offset that overflows", out -> ask(out, 1).putLong(Long.MAX_VALUE).putInt(1)),
        ring("more than a slot", out -> ask(out, 1).putLong(0).putInt(Memory.BYTES)),
        sums("a sum past the end", out -> out.putLong(1).putLong(Memory.BYTES)),
        sums("a sum that overflows", out -> out.putLong(Long.MAX_VALUE).putLong(Long.MAX_VALUE)));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void aMalformedMessageEndsItsConnectionAndNoOther(Consumer<ByteBuffer> message, Purpose purpose)
      throws IOException {
    try (ScriptedReader reader = new ScriptedReader(owner.card(), purpose).beat()) {
      message.accept(reader.pipe.put());

      assertThatIOException().isThrownBy(() -> reader.pipe.take(1));
    }
    assertThat(good.readsAll(link)).isTrue();
  }

  @Test
  @Tag("slow")
  void damagedMessagesEndNoConnectionButTheirOwnAndLoseNoSlot() throws IOException {
    ByteBuffer valid = ByteBuffer.allocate(39);
    ask(valid, 2).putLong(0).putInt(BYTES).putLong(777).putInt(1).put(Protocol.CREDIT).putLong(1);
    // Completes whatever message the damage left open, and is no tag itself.
    byte[] filler = new byte[Protocol.MAX_RANGES * 16];
    Arrays.fill(filler, (byte) -1);
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      try (ScriptedReader reader = reader().beat()) {
        reader.pipe.put().put(Damage.to(valid.array(), random)).put(filler);
        assertThatIOException().isThrownBy(() -> reader.pipe.take(BYTES));
      }
    }
    assertThat(good.readsAll(link)).isTrue();
  }

  @Test
  void readersThatAskPastTheirCreditAreDroppedAndTheirSlotsComeBack() throws IOException {
    for (int round = 0; round <= Rings.OUTBOUND_SLOTS / Protocol.CREDITS; round++) {
      try (ScriptedReader greedy = reader().beat()) {
        for (int i = 0; i < Protocol.CREDITS; i++) {
          greedy.ask(0, BYTES);
        }

        assertThatIOException()
            .isThrownBy(() -> greedy.ask(0, BYTES))
            .isInstanceOf(EOFException.class);
      }
    }
    assertThat(good.readsAll(link)).isTrue();
  }

  private ScriptedReader reader() throws IOException {
    return new ScriptedReader(owner.card(), Purpose.RING);
  }

  private static HostBuffer ringOf(Greeting greeting) {
    long bytes = (long) Rings.OUTBOUND_SLOTS * greeting.slotBytes();
    return new HostDevice().map(greeting.ring().accept().keys().getFirst(), bytes);
  }

  private static void assertHolds(HostBuffer ring, Ready slot, long offset) {
    assertThat(
            ring.segment().asSlice(slot.offset(), BYTES).mismatch(Memory.expected(offset, BYTES)))
        .isEqualTo(-1);
  }

  private static ByteBuffer ask(ByteBuffer out, int ranges) {
    return out.put(Protocol.ASK).put((byte) 0).putInt(ranges);
  }

  private static Arguments ring(String name, Consumer<ByteBuffer> message) {
    return arguments(named(name, message), Purpose.RING);
  }

  private static Arguments sums(String name, Consumer<ByteBuffer> message) {
    return arguments(named(name, message), Purpose.CHECKSUMS);
  }
}
