package dev.baton.transfer;

import dev.baton.device.Buffer;
import java.util.concurrent.CompletableFuture;

/**
 * One process's registered memory: peers may read from it, and it may read from peers into it. Any
 * thread may call it, and no call but {@link #close} blocks. Futures complete on the transfer's own
 * threads, so what follows them must not block either.
 */
public interface Transfer extends AutoCloseable {
  /**
   * Registers the memory and starts to listen. The caller closes the memory after the transfer. If
   * the provider's library cannot be used, this logs why and succeeds, and links take other paths.
   *
   * @throws TransferException if it cannot listen on the settings' address
   */
  static Transfer open(TransferSettings settings, Buffer memory) {
    return new RegisteredMemory(settings, memory);
  }

  /** What a peer needs to read this memory. Whoever has it can, so keep it within the cluster. */
  String card();

  /**
   * Opens a link on the fastest path whose probe brings the right bytes. It fails with a {@link
   * TransferException}, within a deadline, if none works that the settings allow.
   */
  CompletableFuture<Link> connect(String peerCard);

  TransferStatus status();

  /** Closes every link and waits until nothing can touch the memory through this transfer. */
  @Override
  void close();
}
