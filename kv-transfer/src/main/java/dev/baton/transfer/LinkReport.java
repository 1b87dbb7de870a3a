package dev.baton.transfer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a link's bytes really travel.
 *
 * @param transport {@code shm}, {@code socket}, or UCX's name, such as {@code cma} or {@code
 *     cuda_ipc}
 * @param gbPerSecond bytes over the time during which a read was in flight on this path; until the
 *     first read, the probe's rate
 * @param bytes read successfully on any path, probes aside
 * @param rejections of the faster ways that two such hosts could have had
 * @param checksumFailures reads that failed their checksum
 * @param encrypted whether the link's sockets speak TLS. The bytes that are read pass through them
 *     only on the transport {@code socket}.
 */
public record LinkReport(
    TransferPath path,
    String transport,
    double gbPerSecond,
    long bytes,
    List<Rejection> rejections,
    long checksumFailures,
    boolean encrypted) {
  /** Of a link that is not encrypted. */
  public LinkReport(
      TransferPath path,
      String transport,
      double gbPerSecond,
      long bytes,
      List<Rejection> rejections,
      long checksumFailures) {
    this(path, transport, gbPerSecond, bytes, rejections, checksumFailures, false);
  }

  /** The causes and the cures, if a faster way was rejected. */
  public @Nullable String fallbackReason() {
    return rejections.isEmpty() ? null : Rejection.explain(rejections);
  }
}
