package dev.baton.bench.transfer;

import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** All of the peer's memory, in shuffled pieces of one size of which no two can be merged. */
enum Workload {
  SMALL("32 KiB", 32 << 10),
  MEDIUM("2 MiB", 2 << 20),
  LARGE("8 MiB", 8 << 20),
  WHOLE("one piece", Workload.BYTES);

  static final int BYTES = 256 << 20;

  final String title;
  private final long pieceBytes;

  Workload(String title, long pieceBytes) {
    this.title = title;
    this.pieceBytes = pieceBytes;
  }

  List<Range> ranges() {
    Random random = new Random(1);
    List<Long> order = new ArrayList<>(LongStream.range(0, BYTES / pieceBytes).boxed().toList());
    List<Range> ranges = new ArrayList<>();
    while (RangeList.of(ranges).size() < order.size()) {
      Collections.shuffle(order, random);
      ranges.clear();
      order.forEach(piece ->
          ranges.add(new Range(piece * pieceBytes, ranges.size() * pieceBytes, pieceBytes)));
    }
    return ranges;
  }
}
