package dev.baton.router.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RoomTest {
  private static final int MIB = 1 << 20;

  private final Room room = new Room(64 * MIB, "full");

  /** Returns the first claim that has to wait. */
  private CompletableFuture<Void> fillWith(long bytes) {
    CompletableFuture<Void> granted;
    do {
      granted = room.open().growTo(bytes);
    } while (granted.isDone());
    return granted;
  }

  @Test
  void claimsOfAnySizeLeaveRoomForSmallerOnes() {
    for (long bytes = 8 * MIB; bytes > 4096; bytes /= 8) {
      assertThat(fillWith(bytes)).isNotDone();
      assertThat(room.open().growTo(bytes / 8)).isCompleted();
    }
  }

  @Test
  void equalClaimsAreGrantedInTurnAndAClosedOneIsSkipped() {
    Room.Claim holder = room.open();
    Room.Claim gone = room.open();
    assertThat(holder.growTo(30 * MIB)).isCompleted();
    assertThat(gone.growTo(30 * MIB)).isNotDone();
    CompletableFuture<Void> first = room.open().growTo(30 * MIB);
    CompletableFuture<Void> second = room.open().growTo(30 * MIB);

    gone.close();
    holder.close();

    assertThat(first).isCompleted();
    assertThat(second).isNotDone();
  }

  @Test
  void aClaimThatShrinksMakesRoomAndOneThatCannotGrowKeepsItsSize() {
    Room.Claim claim = room.open();
    assertThat(claim.resize(30 * MIB)).isTrue();
    CompletableFuture<Void> next = room.open().growTo(30 * MIB);

    assertThat(claim.resize(MIB)).isTrue();

    assertThat(next).isCompleted();
    assertThat(claim.resize(30 * MIB)).isFalse();
    assertThat(room.open().growTo(20 * MIB)).isCompleted();
  }

  @Test
  void whenTooManyWaitTheLargestIsRefused() {
    CompletableFuture<Void> large = fillWith(8 * MIB);
    CompletableFuture<Void> small = fillWith(MIB);
    for (int waiting = 2; waiting <= Room.MAX_WAITING; waiting++) {
      assertThat(room.open().growTo(MIB)).isNotDone();
    }

    assertThat(large).isCompletedExceptionally();
    assertThat(small).isNotDone();
  }

  @Test
  void aClaimLargerThanTheRoomIsGrantedOnItsOwn() {
    assertThat(room.open().growTo(100 * MIB)).isCompleted();
    assertThat(room.open().growTo(100 * MIB)).isNotDone();
  }
}
