package dev.baton.cli.up;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out free ports on loopback, none twice. */
public final class Ports {
  // Below the range that the kernel picks from, so that none is taken while its node starts.
  private static final int LOWEST = 20_000;
  private static final int HIGHEST = 32_000;
  private static final int MAX_TRIES = 1000;

  private final Set<Integer> given = new HashSet<>();

  public int any() {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      int port = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST);
      if (take(port)) {
        return port;
      }
    }
    throw new IllegalStateException("found no free port from " + LOWEST + " to " + HIGHEST);
  }

  int exactly(int port) {
    if (!take(port)) {
      throw new IllegalStateException(
          "port " + port + " is in use or not allowed; choose another with --port");
    }
    return port;
  }

  private boolean take(int port) {
    try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return given.add(port);
    } catch (IOException e) {
      return false;
    }
  }
}
