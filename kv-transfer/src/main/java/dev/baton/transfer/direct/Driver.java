package dev.baton.transfer.direct;

import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Transport;
import dev.baton.transfer.read.Region;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A provider's library, after its {@link Registration}. One thread opens, uses and closes it.
 * Whatever fails throws an unchecked exception, at best a {@link TransferException} with a cure.
 */
public interface Driver extends AutoCloseable {
  /** One peer. It is closed only when it has no read in flight, or to cut those that hang. */
  interface Channel {
    /**
     * Starts a read from the peer's region into this process's.
     *
     * @param probe whether its {@link Get#protocol} will be asked for
     */
    Get get(Region region, long remoteOffset, long localOffset, long bytes, boolean probe);

    /** Releases the endpoint, its keys and its mappings. */
    void close();
  }

  /** One read. */
  interface Get {
    /** Whether it has stopped. It throws, instead of returning true, if the read failed. */
    boolean isDone();

    /** What UCX says that a finished probe used. */
    Protocol protocol();

    void free();
  }

  /** What a peer's {@link #connect} needs. Its first element tells this process from any other. */
  List<byte[]> keys();

  /** Why it can read and offer only the ring, if that is so. Any thread may call it. */
  default Optional<TransferException> memoryFailure() {
    return Optional.empty();
  }

  /** What the library says of its transports, if it can. Any thread may call it. */
  default Transport.Catalogue catalogue() {
    return Transport.Catalogue.UNKNOWN;
  }

  /** {@code onLost} is called, within {@link #progress}, if the library notices the peer's end. */
  Channel connect(List<byte[]> peerKeys, Consumer<String> onLost);

  /** Returns whether there was anything to do. */
  boolean progress();

  /** Blocks until {@link #progress} is needed or {@link #signal} is, or has been, called. */
  void sleep();

  /** Any thread may call it, until the close. */
  void signal();

  /** Afterwards no read can write. */
  @Override
  void close();
}
