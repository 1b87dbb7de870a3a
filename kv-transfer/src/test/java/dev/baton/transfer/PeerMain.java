package dev.baton.transfer;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.List;

/** The other process: it prints its card, then reads from each card that it is given. */
final class PeerMain {
  static final int BYTES = 32 << 20;
  static final String ANSWER = "answer ";

  private PeerMain() {}

  public static void main(String[] args) {
    var settings =
        new TransferSettings(Provider.valueOf(args[0]), InetAddress.getLoopbackAddress(), null);
    try (HostBuffer memory = new HostDevice().allocate(BYTES);
        Transfer transfer = open(settings, memory)) {
      fill(memory.segment());
      IO.println(ANSWER + transfer.card());
      for (String card = IO.readln(); card != null; card = IO.readln()) {
        Link link = transfer.connect(card).join();
        link.read(List.of(new Range(0, 0, 4096))).join();
        IO.println(ANSWER + link.report());
      }
    }
  }

  /** The JDK has read the real architecture by now, and would crash on another. */
  private static Transfer open(TransferSettings settings, HostBuffer memory) {
    System.setProperty(
        "os.arch", System.getProperty("pretend.arch", System.getProperty("os.arch")));
    return Transfer.open(settings, memory);
  }

  /** Content in which a misplaced byte shows. */
  static void fill(MemorySegment memory) {
    for (long i = 0; i < memory.byteSize() / Long.BYTES; i++) {
      memory.setAtIndex(JAVA_LONG, i, (i + 1) * 0x9E3779B97F4A7C15L);
    }
  }
}
