package dev.baton.transfer;

import static dev.baton.transfer.Memory.ALL;
import static dev.baton.transfer.Outcomes.allSucceed;
import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.soon;
import static dev.baton.transfer.Outcomes.succeeds;
import static dev.baton.transfer.TransferPath.DIRECT;
import static dev.baton.transfer.TransferPath.MAPPED;
import static dev.baton.transfer.TransferPath.STAGED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.device.DeviceException;
import dev.baton.device.HostBuffer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Paths that break, or bring wrong bytes, while the peer is well. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class FailoverTest {
  private static final TransferSettings ANY_PATH = Way.loopback(Provider.UCX);

  @AutoClose private static Peer owner;
  private final TappedDevice device = new TappedDevice();

  @BeforeAll
  static void startOwner() throws IOException {
    Needs.library(Provider.UCX);
    owner = new Launch(Provider.UCX).start();
  }

  @Test
  void readsOutliveAPathThatFailsUnderThemAndTheLinkReturnsOnceItWorks() {
    try (Node reader = open(ANY_PATH.withReprobe(Duration.ofMillis(20)))) {
      Link link = reader.connect(owner.card());
      assertThat(link.report().path()).isEqualTo(MAPPED);
      AtomicInteger copies = new AtomicInteger();
      device.onGather =
          copy -> {
            if (copies.incrementAndGet() > 5) {
              breakDown();
            }
            copy.run();
          };

      allSucceed(
          LongStream.range(0, 32)
              .mapToObj(i -> link.read(RangeList.of(new Range(i << 20, i << 20, 1 << 20))))
              .toList());

      assertThat(reader.holdsAll()).isTrue();
      assertThat(link.report().path()).isEqualTo(DIRECT);
      assertThat(link.report().bytes()).isEqualTo(Memory.BYTES);
      assertThat(link.report().fallbackReason()).contains("mapped", "while serving", "bus is down");

      CompletableFuture<Void> across = link.read(Memory.endless());
      device.onGather = Runnable::run;
      soon().until(() -> link.report().path() == MAPPED);
      assertThat(link.report().rejections()).isEmpty();
      assertThat(across).as("a read that was in flight during the move").isNotDone();
    }
  }

  @Test
  void stagingDropsFromWayToWayAndTheLinkEndsWithEveryReasonWhenNoneIsLeft() {
    try (Node reader = open(ANY_PATH.withPath(STAGED))) {
      Link link = reader.connect(owner.card());
      for (String next : List.of("cma", "socket")) {
        device.onUpload =
            copy -> {
              device.onUpload = Runnable::run;
              breakDown();
            };
        succeeds(link.read(RangeList.of(ALL)));
        assertThat(link.report().transport()).isEqualTo(next);
        assertThat(reader.holdsAll()).isTrue();
      }

      device.onUpload = _ -> breakDown();

      assertThat(fails(link.read(RangeList.of(ALL)), Fault.NO_PATH).rejections())
          .hasSize(3)
          .allMatch(rejection -> rejection.reason().contains("the bus is down"));
      assertThat(link.isOpen()).isFalse();
      assertThat(reader.transfer().status().signals().inUse()).isZero();
    }
  }

  @Test
  void aLinkDoesNotDropBelowItsRequiredPath() {
    try (Node reader = open(ANY_PATH.requiring(MAPPED))) {
      Link link = reader.connect(owner.card());

      device.onGather = _ -> breakDown();

      fails(link.read(RangeList.of(ALL)), Fault.NO_PATH, "mapped", "the bus is down");
    }
  }

  @Test
  void aPathWhoseProbeBringsWrongBytesIsRejectedEvenAfterAGoodProbe() {
    try (Node reader = open(ANY_PATH)) {
      assertThat(reader.connect(owner.card()).report().path()).isEqualTo(MAPPED);
      device.onGather = _ -> {};

      Link link = reader.connect(owner.card());

      assertThat(link.report().rejections())
          .extracting(Rejection::path, Rejection::fault)
          .containsExactly(tuple(MAPPED, Fault.WRONG_BYTES));
      assertThat(reader.readsAll(link)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MAPPED", "STAGED"})
  void checksumsCatchOneChangedByteAndTheLinkServesOn(TransferPath path) {
    try (Node reader = open(ANY_PATH.withPath(path).withChecksums(true))) {
      Link link = reader.connect(owner.card());
      HostBuffer memory = (HostBuffer) reader.memory().buffer();
      byte wrong = (byte) ~Memory.expected(5 << 20, 1).get(JAVA_BYTE, 0);
      tap(copy -> {
        copy.run();
        memory.segment().set(JAVA_BYTE, 5 << 20, wrong);
      });

      fails(link.read(RangeList.of(ALL)), Fault.WRONG_BYTES, "checksum");

      tap(Runnable::run);
      assertThat(reader.readsAll(link)).isTrue();
      assertThat(link.report().checksumFailures()).isEqualTo(1);
      assertThat(link.report().bytes()).isEqualTo(Memory.BYTES);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MAPPED", "STAGED"})
  void aReadOnAClosedLinkDoesNotCompleteWhileItsCopyCanStillWrite(TransferPath path) {
    CompletableFuture<Void> began = new CompletableFuture<>();
    CompletableFuture<Void> resume = new CompletableFuture<>();
    try (Node reader = open(ANY_PATH.withPath(path))) {
      Link link = reader.connect(owner.card());
      tap(copy -> {
        began.complete(null);
        resume.join();
        copy.run();
      });
      CompletableFuture<Void> read = link.read(RangeList.of(ALL));
      succeeds(began);

      link.close();
      boolean doneEarly = read.isDone();
      resume.complete(null);

      assertThat(doneEarly).isFalse();
      fails(read, Fault.CLOSED);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MAPPED", "STAGED"})
  void aCopyThatEndsInAnErrorFailsItsPathInsteadOfHanging(TransferPath path) {
    try (Node reader = open(ANY_PATH.withPath(path))) {
      Link link = reader.connect(owner.card());

      // The JVM reports a bus error on mapped memory in this way.
      tap(_ -> {
        throw new InternalError("a fault occurred in an unsafe memory access");
      });

      fails(link.read(RangeList.of(ALL)), Fault.NO_PATH, "unsafe memory access");
    }
  }

  private void tap(Consumer<Runnable> hand) {
    device.onGather = hand;
    device.onUpload = hand;
  }

  private static void breakDown() {
    throw new DeviceException("the bus is down");
  }

  private Node open(TransferSettings settings) {
    return Node.open(settings, device.memory());
  }
}
