package dev.baton.decode;

import dev.baton.protocol.Wire;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Cuts one stream into lines, wherever its chunks end. */
final class Lines {
  private final ByteArrayOutputStream begun = new ByteArrayOutputStream();

  /** The lines that this chunk completes. */
  List<byte[]> feed(byte[] chunk) {
    List<byte[]> lines = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < chunk.length; i++) {
      if (chunk[i] == '\n') {
        begun.write(chunk, from, i - from);
        lines.add(begun.toByteArray());
        begun.reset();
        from = i + 1;
      }
    }
    begun.write(chunk, from, chunk.length - from);
    if (begun.size() > Wire.MAX_MESSAGE_BYTES) {
      throw new IllegalStateException("a message is over " + Wire.MAX_MESSAGE_BYTES + " bytes");
    }
    return lines;
  }
}
