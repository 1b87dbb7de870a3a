package dev.baton.bench.transfer;

import dev.baton.bench.Report;
import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Stream;
import dev.baton.transfer.Link;
import dev.baton.transfer.Range;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** One contiguous read from a second process on each path, beside a copy within this one. */
public final class TransferBench {
  static final long BYTES = 256 << 20;
  private static final List<Range> ALL = List.of(new Range(0, 0, BYTES));

  private TransferBench() {}

  public static Report run(DeviceKind kind) throws IOException {
    try (Device device = Devices.open(kind, 0);
        Owner owner = new Owner(kind);
        Buffer memory = device.allocate(BYTES)) {
      List<Report.Row> rows = new ArrayList<>();
      double copy = localCopy(memory);
      rows.add(new Report.Row("local copy", copy, "GB/s", "within one process"));
      for (TransferPath path : TransferPath.values()) {
        rows.add(read(path, owner, memory, copy));
      }
      return new Report("Transfer: 256 MiB from a second process, on " + device.name(), rows);
    }
  }

  private static double localCopy(Buffer target) {
    try (Buffer source = target.device().allocate(BYTES);
        Pattern pattern = new Pattern(source);
        Stream stream = target.device().newStream()) {
      pattern.write();
      return rate(() -> {
        stream.copy(source, 0, target, 0, BYTES);
        stream.synchronize();
      });
    }
  }

  private static Report.Row read(TransferPath path, Owner owner, Buffer memory, double copy) {
    var settings = TransferSettings.on(InetAddress.getLoopbackAddress()).withPath(path);
    try (Transfer transfer = Transfer.open(settings, memory);
        Pattern pattern = new Pattern(memory)) {
      Link link;
      try {
        link = transfer.connect(owner.card()).join();
      } catch (CompletionException e) {
        return new Report.Row(path.toString(), 0, "GB/s", String.valueOf(e.getMessage()));
      }
      pattern.erase();
      boolean gpu = memory.device().kind() != DeviceKind.CPU;
      double rate = rate(() -> await(link.read(dev.baton.transfer.RangeList.of(ALL)), gpu));
      pattern.verify(ALL);
      String note =
          String.format(
              Locale.ROOT, "over %s; %.2f times the copy", link.report().transport(), rate / copy);
      return new Report.Row(path.toString(), rate, "GB/s", note);
    }
  }

  /** A GPU's local copy is awaited by spinning, so its reads are too. */
  private static void await(CompletableFuture<Void> read, boolean spin) {
    while (spin && !read.isDone()) {
      Thread.onSpinWait();
    }
    read.join();
  }

  private static double rate(Runnable move) {
    return (double) BYTES / Stopwatch.medianNanos(move);
  }
}
