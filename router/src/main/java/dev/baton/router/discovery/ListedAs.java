package dev.baton.router.discovery;

import java.util.Locale;

/**
 * The word under which an address is listed: in a flag, a service, a Pod's port or its label. It is
 * the role of another engine's worker. One of Baton's nodes has the role that it reports.
 */
enum ListedAs {
  PREFILL,
  DECODE,
  NODE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
