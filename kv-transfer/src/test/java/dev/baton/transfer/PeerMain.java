package dev.baton.transfer;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The other process. It prints its card, and then answers one command a line until input ends. */
final class PeerMain {
  static final String ANSWER = "answer ";

  private final Memory memory;
  private final Transfer transfer;
  private final List<Link> links = new ArrayList<>();

  private PeerMain(Memory memory, Transfer transfer) {
    this.memory = memory;
    this.transfer = transfer;
  }

  public static void main(String[] args) {
    try (Device device = Devices.open(DeviceKind.valueOf(System.getProperty("device", "CPU")), 0);
        Memory memory = new Memory(device.allocate(Memory.BYTES));
        Transfer transfer = open(memory)) {
      memory.fill();
      IO.println(ANSWER + transfer.card());
      PeerMain peer = new PeerMain(memory, transfer);
      for (String line = IO.readln(); line != null; line = IO.readln()) {
        String[] words = line.split(" ", 2);
        IO.println(ANSWER + peer.obey(words[0], words[words.length - 1]));
      }
    }
  }

  private static Transfer open(Memory memory) {
    // The JDK has read the real architecture by now, and would crash on another.
    System.setProperty(
        "os.arch", System.getProperty("pretend.arch", System.getProperty("os.arch")));
    String path = System.getProperty("path");
    return Transfer.open(
        TransferSettings.on(InetAddress.ofLiteral(System.getProperty("address", "127.0.0.1")))
            .withProvider(Provider.valueOf(System.getProperty("provider")))
            .withPath(path == null ? null : TransferPath.valueOf(path)),
        memory.buffer());
  }

  /** All but the first two act on the last link. */
  private Object obey(String command, String argument) {
    return switch (command) {
      case "status" -> transfer.status();
      case "read" -> {
        links.add(transfer.connect(argument).join());
        yield readChecked(1);
      }
      case "repeat" -> readChecked(Integer.parseInt(argument));
      case "flood" -> links.getLast().read(Memory.endless()).isDone();
      case "ending" -> links.getLast().ending().join().fault();
      case "close" -> {
        links.getLast().close();
        yield links.getLast().ending().join().fault();
      }
      case "churn" -> churn();
      default -> throw new IllegalArgumentException(command);
    };
  }

  private LinkReport readChecked(int times) {
    memory.clear(Memory.BYTES);
    links.getLast().read(RangeList.of(Collections.nCopies(times, Memory.ALL))).join();
    long wrong = memory.firstWrongByte(List.of(Memory.ALL));
    if (wrong >= 0) {
      throw new IllegalStateException("byte " + wrong + " is wrong");
    }
    return links.getLast().report();
  }

  /** Raises the signals that a JVM handles for itself, beside reads. Returns the nulls caught. */
  private int churn() {
    int caught = 0;
    for (int round = 0; round < 10; round++) {
      CompletableFuture<Void> read = links.getLast().read(RangeList.of(Memory.ALL, Memory.ALL));
      for (int i = 1; i <= 100_000; i++) {
        caught += isNull(i % 50_000 == 0 ? null : "text") ? 1 : 0;
      }
      System.gc();
      read.join();
    }
    return caught;
  }

  /** Once this is compiled, its check for null is a segmentation fault. */
  @SuppressWarnings("NullAway")
  private static boolean isNull(@Nullable String text) {
    try {
      return text.isEmpty();
    } catch (NullPointerException e) {
      return true;
    }
  }
}
