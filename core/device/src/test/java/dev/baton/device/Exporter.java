package dev.baton.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.util.HexFormat;
import java.util.SplittableRandom;

/** Another process. It prints the handle of a buffer of known content, and waits. */
final class Exporter {
  static final int BYTES = 8 << 20;

  private Exporter() {}

  public static void main(String[] args) {
    try (Device device = Devices.open(DeviceKind.valueOf(args[0]), 0);
        Buffer buffer = device.allocate(BYTES)) {
      write(content(), buffer);
      IO.println(HexFormat.of().formatHex(buffer.export()));
      IO.readln();
    }
  }

  static byte[] content() {
    byte[] content = new byte[BYTES];
    new SplittableRandom(1).nextBytes(content);
    return content;
  }

  static void write(byte[] bytes, Buffer buffer) {
    try (Arena arena = Arena.ofConfined();
        Stream stream = buffer.device().newStream()) {
      stream.upload(arena.allocateFrom(JAVA_BYTE, bytes), buffer, 0);
      stream.synchronize();
    }
  }
}
