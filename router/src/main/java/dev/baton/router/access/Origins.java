package dev.baton.router.access;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tells this host's own web pages from strangers', by headers that a page cannot forge. */
final class Origins {
  private Origins() {}

  /**
   * Whether an {@code Origin} is that of a web page from another host. Browsers send one with every
   * POST, and {@code null} for a page that hides it. Apps and extensions have schemes of their own.
   */
  static boolean isForeignPage(@Nullable String origin) {
    if (origin == null) {
      return false;
    }
    String host = origin.replaceFirst("^https?://", "");
    return origin.equals("null") || (!host.equals(origin) && !namesLoopback(host));
  }

  /** Looks no name up: what a name resolves to is its owner's choice. */
  static boolean namesLoopback(String host) {
    String name = host.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
    return name.equals("localhost") || (literal != null && literal.isLoopbackAddress());
  }
}
