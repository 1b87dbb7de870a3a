package dev.baton.transfer.ucx;

import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Protocol;

/**
 * Closes an endpoint and destroys its keys. ucp.h wants keys destroyed after their last operation
 * and before their endpoint. A hung read ends only through the endpoint's forced close, so then the
 * keys wait for that read. Destroying a key touches its worker, and not its endpoint.
 */
final class KeyLifetime {
  private final Runnable destroyKeys;
  private final Runnable closeEndpoint;
  private int outstanding;
  private boolean closed;

  KeyLifetime(Runnable destroyKeys, Runnable closeEndpoint) {
    this.destroyKeys = destroyKeys;
    this.closeEndpoint = closeEndpoint;
  }

  /** The keys live at least until the result is freed. */
  Driver.Get track(Driver.Get get) {
    outstanding++;
    return new Driver.Get() {
      @Override
      public boolean isDone() {
        return get.isDone();
      }

      @Override
      public Protocol protocol() {
        return get.protocol();
      }

      @Override
      public void free() {
        get.free();
        outstanding--;
        destroyKeysIfUnused();
      }
    };
  }

  void close() {
    closed = true;
    destroyKeysIfUnused();
    closeEndpoint.run();
  }

  private void destroyKeysIfUnused() {
    if (closed && outstanding == 0) {
      destroyKeys.run();
    }
  }
}
