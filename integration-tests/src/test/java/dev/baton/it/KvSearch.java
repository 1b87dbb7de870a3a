package dev.baton.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Looks in a capture for the KV that a CPU node of this test holds. */
final class KvSearch {
  private KvSearch() {}

  /** How often eight varied bytes of the node's pool occur in the packets. */
  static long matches(String packets, Process node) throws IOException {
    LongBuffer pool = ByteBuffer.wrap(poolOf(node)).asLongBuffer();
    long[] pieces =
        IntStream.range(0, pool.limit())
            .mapToLong(pool::get)
            .filter(piece -> piece != 0 && isVaried(piece))
            .sorted()
            .toArray();
    assertThat(pieces).as("KV in the pool").isNotEmpty();
    ByteBuffer bytes = ByteBuffer.wrap(packets.getBytes(ISO_8859_1));
    return IntStream.rangeClosed(0, bytes.limit() - Long.BYTES)
        .filter(at -> Arrays.binarySearch(pieces, bytes.getLong(at)) >= 0)
        .count();
  }

  private static boolean isVaried(long piece) {
    return LongStream.range(0, Long.BYTES).map(i -> (piece >>> (8 * i)) & 0xff).distinct().count()
        > 6;
  }

  /** The pool is the largest file in memory that the node has open. */
  private static byte[] poolOf(Process node) throws IOException {
    byte[] largest = {};
    try (Stream<Path> open = Files.list(Path.of("/proc/" + node.pid() + "/fd"))) {
      for (Path file : open.filter(Files::isRegularFile).toList()) {
        if (Files.readSymbolicLink(file).toString().startsWith("/memfd:")
            && Files.size(file) > largest.length) {
          largest = Files.readAllBytes(file);
        }
      }
    }
    return largest;
  }
}
