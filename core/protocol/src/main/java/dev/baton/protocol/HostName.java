package dev.baton.protocol;

import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A host name, and the addresses of its last good lookup. Thread-safe. */
public final class HostName {
  /** Blocks. The system's own is {@link InetAddress#getAllByName}. */
  public interface Resolver {
    InetAddress[] lookUp(String name) throws UnknownHostException;
  }

  private final String name;
  private final Resolver resolver;
  private volatile List<InetAddress> addresses = List.of();

  public HostName(String name, Resolver resolver) {
    this.name = name;
    this.resolver = resolver;
  }

  /**
   * The JVM would keep an answer for 30 s and a failure for 10 s. It reads these settings once, so
   * call this before any lookup.
   */
  public static void shortenJvmCache() {
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "1");
  }

  /** Whether a URL's host is an address, and not a name. */
  public static boolean isAddress(String host) {
    return host.startsWith("[") || NetUtil.isValidIpV4Address(host);
  }

  /** The address as a URL's host. */
  public static String inUrl(InetAddress address) {
    String text = NetUtil.toAddressString(address);
    return address instanceof Inet4Address ? text : "[" + text + "]";
  }

  /** If it fails, the last addresses stand. */
  public void lookUp() throws UnknownHostException {
    addresses =
        Stream.of(resolver.lookUp(name))
            .distinct()
            .sorted(Comparator.comparing(HostName::inUrl))
            .toList();
  }

  /**
   * One address for each server. A host with IPv4 and IPv6, such as {@code localhost}, has two, and
   * its server may listen on either. So both kinds count only until a server of one kind answers.
   */
  public List<InetAddress> addresses(Predicate<InetAddress> answers) {
    List<InetAddress> all = addresses;
    return Stream.of(true, false)
        .map(v4 -> all.stream().filter(one -> (one instanceof Inet4Address) == v4).toList())
        .filter(family -> family.stream().anyMatch(answers))
        .findFirst()
        .orElse(all);
  }
}
