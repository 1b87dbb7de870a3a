package dev.baton.transfer.ucx;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferException;
import org.jspecify.annotations.Nullable;

/** Two copies of UCX in one process hang, and NIXL brings its own. So the first provider wins. */
public final class SoleUcx {
  private static @Nullable Provider loader;

  private SoleUcx() {}

  /** Must be called before a provider loads UCX. */
  public static synchronized void claim(Provider provider) {
    if (loader != null && loader != provider) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          ("this process has loaded provider %s, and a second copy of UCX would hang it; use %s in"
                  + " a process of its own")
              .formatted(loader, provider));
    }
    loader = provider;
  }
}
