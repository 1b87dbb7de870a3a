package dev.baton.handoff.region;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What one region holds of every row: bytes [from, to) of the whole.
 *
 * @param card of the transfer that the region is registered with
 */
record Part(String card, long from, long to) {
  /** One line for each card, and between two of them a line with the byte at which they meet. */
  static String format(List<Part> parts) {
    return parts.stream()
        .map(part -> part.from == 0 ? part.card : part.from + "\n" + part.card)
        .collect(Collectors.joining("\n"));
  }

  /**
   * Reads what {@link #format} wrote for rows of this size.
   *
   * @throws TransferException unless the parts make up such a row
   */
  static List<Part> parse(String text, long rowBytes) {
    String[] lines = text.split("\n", -1);
    List<Part> parts = new ArrayList<>();
    for (int line = 0; line < lines.length; line += 2) {
      long from = parts.isEmpty() ? 0 : parts.getLast().to;
      long to = line + 1 < lines.length ? number(lines[line + 1]) : rowBytes;
      if (to <= from || lines.length % 2 == 0) {
        throw new TransferException(
            Fault.REFUSED, "the peer's regions do not make up a block of " + rowBytes + " bytes");
      }
      parts.add(new Part(lines[line], from, to));
    }
    return parts;
  }

  long bytes() {
    return to - from;
  }

  /** Where in the region this byte of this row lies. */
  long offset(long row, long position) {
    return row * bytes() + position - from;
  }

  private static long number(String line) {
    return line.matches("\\d{1,18}") ? Long.parseLong(line) : 0;
  }
}
