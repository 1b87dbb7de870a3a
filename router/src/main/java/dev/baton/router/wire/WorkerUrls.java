package dev.baton.router.wire;

import dev.baton.protocol.HostName;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;

/**
 * The URL of a worker that was found under a name, as in {@code https://name@10.0.0.5:443}. The
 * address tells the workers of one name apart. Certificates and virtual hosts need the name.
 */
public final class WorkerUrls {
  private WorkerUrls() {}

  /** The worker at one of the addresses of this URL's host. */
  public static URI at(URI named, InetAddress address) {
    return URI.create(
        "%s://%s@%s:%d"
            .formatted(named.getScheme(), named.getHost(), HostName.inUrl(address), port(named)));
  }

  public static int port(URI url) {
    return url.getPort() >= 0 ? url.getPort() : usualPort(url);
  }

  public static String hostHeader(URI worker) {
    String host = worker.getUserInfo() == null ? worker.getHost() : worker.getUserInfo();
    return port(worker) == usualPort(worker) ? host : host + ":" + port(worker);
  }

  /** With a name it needs no lookup, and TLS asks for that name and checks it. */
  public static InetSocketAddress socketAddress(URI worker) {
    if (!HostName.isAddress(worker.getHost())) {
      return InetSocketAddress.createUnresolved(worker.getHost(), port(worker));
    }
    InetAddress address = InetAddress.ofLiteral(worker.getHost());
    try {
      return new InetSocketAddress(
          InetAddress.getByAddress(worker.getUserInfo(), address.getAddress()), port(worker));
    } catch (UnknownHostException e) {
      throw new AssertionError("an address has a valid length", e);
    }
  }

  private static int usualPort(URI url) {
    return url.getScheme().equals("https") ? 443 : 80;
  }
}
