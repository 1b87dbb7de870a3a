package dev.baton.bench.transfer;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Stream;
import dev.baton.protocol.Wire;
import dev.baton.transfer.Range;
import dev.baton.transfer.TransferException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/**
 * One of a contender's two processes. An owner answers with its card and serves until its input
 * ends. A reader is given that card, and answers with a {@link Trial}.
 */
final class Side {
  static final String ANSWER = "answer ";
  static final String FAILURE = "failure ";
  private static final int PREPARATIONS = 5;
  private static final int WARM_UP_BYTES = 32 << 10;

  private Side() {}

  /** The contender, the kind of device, and {@code owner} or {@code reader}. */
  public static void main(String[] args) {
    try (Device device = Devices.open(DeviceKind.valueOf(args[1]), 0);
        Buffer memory = device.allocate(Workload.BYTES);
        Content content = new Content(memory);
        Mover mover = Contender.valueOf(args[0]).open(memory)) {
      if (args[2].equals("owner")) {
        own(mover, content);
      } else {
        IO.println(ANSWER + Wire.JSON.writeValueAsString(read(mover, content, device)));
      }
    } catch (RuntimeException e) {
      IO.println(FAILURE + TransferException.of(e).getMessage());
    }
  }

  private static void own(Mover mover, Content content) {
    content.write();
    IO.println(ANSWER + mover.card());
    CompletableFuture<Void> dismissed = CompletableFuture.runAsync(IO::readln);
    mover.serve(() -> !dismissed.isDone());
    dismissed.join();
  }

  private static Trial read(Mover mover, Content content, Device device) {
    String carrier = mover.connect(IO.readln());
    List<Trial.Result> results = new ArrayList<>();
    try (Buffer source = device.allocate(Workload.BYTES);
        Buffer target = device.allocate(Workload.BYTES);
        Stream stream = device.newStream()) {
      try (Content filler = new Content(source)) {
        filler.write(); // pages that were never written are quicker to read
      }
      Runnable copy = () -> copy(source, target, Workload.BYTES, stream);
      // Large reads are too few for the JIT compiler to get to the code that posts them.
      Stopwatch.warmUp(
          mover.prepare(List.of(new Range(0, 0, WARM_UP_BYTES))),
          () -> copy(source, target, WARM_UP_BYTES, stream));
      for (Workload workload : Workload.values()) {
        List<Range> ranges = workload.ranges();
        long preparation =
            Stopwatch.median(
                LongStream.generate(() -> nanosToPrepare(mover, ranges)).limit(PREPARATIONS));
        content.erase();
        long[] nanos = Stopwatch.medians(mover.prepare(ranges), copy);
        content.verify(ranges);
        results.add(
            new Trial.Result(
                (double) Workload.BYTES / nanos[0],
                (double) Workload.BYTES / nanos[1],
                preparation / 1e6));
      }
    }
    return new Trial(carrier, results);
  }

  private static void copy(Buffer source, Buffer target, long bytes, Stream stream) {
    stream.copy(source, 0, target, 0, bytes);
    stream.synchronize();
  }

  private static long nanosToPrepare(Mover mover, List<Range> ranges) {
    long start = System.nanoTime();
    mover.prepare(ranges);
    return System.nanoTime() - start;
  }
}
