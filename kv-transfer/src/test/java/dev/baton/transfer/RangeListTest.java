package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lists, and the pieces that are cut from them, against a model of single bytes. */
class RangeListTest {
  private final Random random = new Random(1);

  @Test
  void aListMovesTheSameBytesAsItsRangesAndHasNoNeighboursLeft() {
    for (int trial = 0; trial < 300; trial++) {
      List<Range> ranges = randomRanges();
      List<Range> shuffled = new ArrayList<>(ranges);
      Collections.shuffle(shuffled, random);

      RangeList list = RangeList.of(shuffled);

      List<Range> merged =
          IntStream.range(0, list.size())
              .mapToObj(i -> new Range(list.remoteOffset(i), list.localOffset(i), list.bytes(i)))
              .toList();
      List<Range> bytes = singleBytes(ranges);
      assertThat(singleBytes(merged)).isEqualTo(bytes);
      assertThat(list.bytes()).isEqualTo(bytes.size());
      long breaks =
          IntStream.range(1, bytes.size())
              .filter(i -> !bytes.get(i).equals(after(bytes.get(i - 1))))
              .count();
      assertThat(list.size()).isEqualTo(breaks + 1);
    }
  }

  @Test
  void piecesCoverEachByteOnceWithinTheirBoundsAndTheLastToStopEndsTheRead() {
    for (int trial = 0; trial < 300; trial++) {
      List<Range> ranges = randomRanges();
      int maxBytes = 1 + random.nextInt(50);
      int maxRanges = 1 + random.nextInt(5);
      ReadQueue queue = new ReadQueue(maxBytes, maxRanges, () -> {});
      CompletableFuture<Void> read = queue.submit(Region.MEMORY, RangeList.of(ranges));

      List<Piece> pieces = new ArrayList<>();
      List<Range> copies = new ArrayList<>();
      for (Piece piece = queue.next(); piece != null; piece = queue.next()) {
        assertThat(piece.count()).isBetween(1, maxRanges);
        assertThat(IntStream.range(0, piece.count()).mapToLong(piece::bytes).sum())
            .isEqualTo(piece.bytes())
            .isLessThanOrEqualTo(maxBytes);
        for (int i = 0; i < piece.count(); i++) {
          copies.add(new Range(piece.sourceOffset(i), piece.targetOffset(i), piece.bytes(i)));
        }
        int first = random.nextInt(piece.count());
        assertTableAgrees(piece, first, 1 + random.nextInt(piece.count() - first));
        pieces.add(piece);
      }

      assertThat(singleBytes(copies)).isEqualTo(singleBytes(ranges));
      Collections.shuffle(pieces, random);
      for (Piece piece : pieces) {
        assertThat(read).isNotDone();
        queue.stopped(piece);
      }
      assertThat(read).isCompleted();
    }
  }

  @Test
  void offsetsAndLengthsPastFourGibSurvive() {
    long big = 5L << 30;
    RangeList list = RangeList.of(new Range(2 * big, big, big), new Range(big, 0, big));

    assertThat(list.size()).isEqualTo(1);
    assertThat(list.remoteOffset(0)).isEqualTo(big);
    assertThat(list.bytes()).isEqualTo(2 * big);
  }

  @ParameterizedTest
  @CsvSource({"-1, 0, 1", "0, -1, 1", "0, 0, 0", "9223372036854775807, 0, 1"})
  void aRangeThatIsEmptyNegativeOrEndlessIsRefused(long remote, long local, long bytes) {
    assertThatIllegalArgumentException().isThrownBy(() -> new Range(remote, local, bytes));
  }

  /** A GPU is given the table, and the host the single copies. */
  private static void assertTableAgrees(Piece piece, int first, int count) {
    long[] table = new long[3 * count + 1];
    piece.writeTable(first, count, MemorySegment.ofArray(table));
    for (int i = 0; i < count; i++) {
      assertThat(table[i]).isEqualTo(piece.sourceOffset(first + i));
      assertThat(table[count + i]).isEqualTo(piece.targetOffset(first + i));
      assertThat(table[2 * count + i + 1] - table[2 * count + i]).isEqualTo(piece.bytes(first + i));
    }
  }

  /** In local order. Each follows the last on neither side, on one or on both. */
  private List<Range> randomRanges() {
    List<Range> ranges = new ArrayList<>();
    long remote = 0;
    long local = 0;
    for (int left = 1 + random.nextInt(30); left > 0; left--) {
      remote = random.nextBoolean() ? remote : random.nextInt(1000);
      local += random.nextBoolean() ? 0 : random.nextInt(3);
      int bytes = 1 + random.nextInt(20);
      ranges.add(new Range(remote, local, bytes));
      remote += bytes;
      local += bytes;
    }
    return ranges;
  }

  private static Range after(Range oneByte) {
    return new Range(oneByte.remoteOffset() + 1, oneByte.localOffset() + 1, 1);
  }

  private static List<Range> singleBytes(List<Range> ranges) {
    return ranges.stream()
        .flatMap(range ->
            LongStream.range(0, range.bytes())
                .mapToObj(i -> new Range(range.remoteOffset() + i, range.localOffset() + i, 1)))
        .toList();
  }
}
