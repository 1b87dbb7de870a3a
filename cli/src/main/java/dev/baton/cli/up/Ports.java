package dev.baton.cli.up;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out free ports, none twice, and checks those that the user chose. */
public final class Ports {
  // Below the range that the kernel picks from, so that none is taken while its node starts.
  private static final int LOWEST = 20_000;
  private static final int HIGHEST = 32_000;
  private static final int MAX_TRIES = 1000;

  private final Set<Integer> given = new HashSet<>();

  public int any() {
    return any(InetAddress.getLoopbackAddress());
  }

  int any(InetAddress address) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      int port = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST);
      if (isFree(address, port) && given.add(port)) {
        return port;
      }
    }
    throw new IllegalStateException("found no free port from " + LOWEST + " to " + HIGHEST);
  }

  /** Keeps {@link #any} from a port that something else is about to take. */
  void reserve(int port) {
    given.add(port);
  }

  /** The value of {@code --host}. */
  public static InetAddress address(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(
          "--host takes an address or a name of this host, with no port, not '%s'".formatted(host));
    }
  }

  /** Throws unless this host has the address and the number is a port's. It may be in use. */
  public static void requireListenable(InetAddress address, String flag, int port) {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException(flag + " must be from 0 to 65535, not " + port);
    }
    if (!isFree(address, 0)) {
      throw new IllegalArgumentException(
          "--host names %s, which is no address of this host".formatted(address.getHostAddress()));
    }
  }

  static void requireFree(InetAddress address, String flag, int port) {
    requireListenable(address, flag, port);
    if (!isFree(address, port)) {
      throw new IllegalArgumentException(
          "port %d is in use or not allowed; choose another with %s".formatted(port, flag));
    }
  }

  private static boolean isFree(InetAddress address, int port) {
    try (ServerSocket _ = new ServerSocket(port, 1, address)) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
