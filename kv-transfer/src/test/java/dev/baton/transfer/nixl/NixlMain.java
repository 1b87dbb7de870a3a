package dev.baton.transfer.nixl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.HostBuffer;
import dev.baton.transfer.Link;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferSettings;
import java.net.InetAddress;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A process with a transfer for each provider in its arguments, of which it uses the last. It
 * prints its card, and for each card that it is given it reads that peer and says how that went.
 */
final class NixlMain {
  static final String ANSWER = "answer ";

  private static final int PIECES = 64;
  private static final long PIECE_BYTES = 64 << 10;
  private static final long HALF = PIECES * PIECE_BYTES;
  private static final long WORDS = HALF / Long.BYTES;

  private NixlMain() {}

  public static void main(String[] providers) {
    Device device = Devices.open(DeviceKind.CPU, 0);
    HostBuffer memory = (HostBuffer) device.allocate(2 * HALF);
    LongStream.range(0, WORDS).forEach(i -> memory.segment().setAtIndex(JAVA_LONG, i, i));
    TransferSettings settings =
        TransferSettings.on(InetAddress.getLoopbackAddress())
            .withPaths(TransferPath.DIRECT, TransferPath.STAGED);
    Transfer transfer = null;
    for (String provider : providers) {
      transfer = Transfer.open(settings.withProvider(Provider.valueOf(provider)), memory);
    }
    IO.println(ANSWER + transfer.card());
    for (String card = IO.readln(); card != null; card = IO.readln()) {
      try (Link link = transfer.connect(card).join()) {
        IO.println(ANSWER + read(link, memory));
      } catch (RuntimeException e) {
        IO.println(ANSWER + TransferException.of(e).getMessage());
      }
    }
    transfer.close();
  }

  /** Brings the peer's first half into this one's second, with the pieces in reverse. */
  private static String read(Link link, HostBuffer memory) {
    memory.segment().asSlice(HALF).fill((byte) -1);
    link.read(
            RangeList.of(
                IntStream.range(0, PIECES)
                    .mapToObj(i ->
                        new Range(i * PIECE_BYTES, 2 * HALF - (i + 1) * PIECE_BYTES, PIECE_BYTES))
                    .toList()))
        .join();
    long piece = WORDS / PIECES;
    boolean right =
        LongStream.range(0, WORDS)
            .allMatch(i ->
                memory
                        .segment()
                        .getAtIndex(JAVA_LONG, 2 * WORDS - (i / piece + 1) * piece + i % piece)
                    == i);
    return "%s bytes, %s over %s; %s"
        .formatted(
            right ? "right" : "wrong",
            link.report().path(),
            link.report().transport(),
            link.report().fallbackReason());
  }
}
