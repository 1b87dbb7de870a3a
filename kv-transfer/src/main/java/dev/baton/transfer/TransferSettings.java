package dev.baton.transfer;

import java.net.InetAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Transfer} listens and which paths its links may take. Start from {@link #on}.
 *
 * @param address where it listens, and where peers are told to find it
 * @param fastest its links try no path above this one
 * @param slowest its links try no path below this one
 * @param blockBytes the usual size of a range, which is the size of a probe
 * @param signals the most copies in flight on the device; a transport's own cap may lower it
 * @param checksums whether every read is compared with the peer's checksums of the same ranges
 * @param reprobe how long a link that fell back waits before it first tries the faster paths again
 * @param port the only one on which it listens; 0 takes any that is free
 * @param encryption when its sockets speak TLS
 */
public record TransferSettings(
    Provider provider,
    InetAddress address,
    TransferPath fastest,
    TransferPath slowest,
    long blockBytes,
    int signals,
    boolean checksums,
    Duration reprobe,
    int port,
    Encryption encryption) {
  public static final int DEFAULT_SIGNALS = 256;

  public TransferSettings {
    if (address.isAnyLocalAddress()) {
      throw new IllegalArgumentException(
          "peers cannot find this process at %s; give one of the host's own addresses"
              .formatted(address.getHostAddress()));
    }
    if (fastest.compareTo(slowest) > 0) {
      throw new IllegalArgumentException(
          "the path %s is below the required %s".formatted(fastest, slowest));
    }
    if (blockBytes < 1 || signals < 2 || !reprobe.isPositive()) {
      throw new IllegalArgumentException(
          "a transfer needs a block size, at least 2 signals and a time between probes");
    }
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException(
          "the transfer's port must be from 0 to 65535, not " + port);
    }
  }

  /** On any free port, with encryption beyond loopback. */
  public TransferSettings(
      Provider provider,
      InetAddress address,
      TransferPath fastest,
      TransferPath slowest,
      long blockBytes,
      int signals,
      boolean checksums,
      Duration reprobe) {
    this(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        0,
        Encryption.BEYOND_LOOPBACK);
  }

  /** UCX, on the fastest path that works. */
  public static TransferSettings on(InetAddress address) {
    return new TransferSettings(
        Provider.UCX,
        address,
        TransferPath.MAPPED,
        TransferPath.STAGED,
        2 << 20,
        DEFAULT_SIGNALS,
        false,
        Duration.ofSeconds(30));
  }

  public TransferSettings withProvider(Provider provider) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  /** Forces one path. Null changes nothing. */
  public TransferSettings withPath(@Nullable TransferPath path) {
    return path == null ? this : withPaths(path, path);
  }

  /** Refuses any path below this one. Null changes nothing. */
  public TransferSettings requiring(@Nullable TransferPath path) {
    return path == null || path.compareTo(slowest) > 0 ? this : withPaths(fastest, path);
  }

  public TransferSettings withPaths(TransferPath fastest, TransferPath slowest) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  public TransferSettings withBlockBytes(long blockBytes) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  public TransferSettings withSignals(int signals) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  public TransferSettings withChecksums(boolean checksums) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  public TransferSettings withReprobe(Duration reprobe) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  public TransferSettings withPort(int port) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  /** Turn it off only where a mesh or a tunnel already protects every socket. */
  public TransferSettings withEncryption(boolean on) {
    return withEncryption(on ? Encryption.BEYOND_LOOPBACK : Encryption.NEVER);
  }

  public TransferSettings withEncryption(Encryption encryption) {
    return new TransferSettings(
        provider,
        address,
        fastest,
        slowest,
        blockBytes,
        signals,
        checksums,
        reprobe,
        port,
        encryption);
  }

  public boolean allows(TransferPath path) {
    return path.compareTo(fastest) >= 0 && path.compareTo(slowest) <= 0;
  }
}
