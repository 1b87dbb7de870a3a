package dev.baton.transfer.peer;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.net.InetAddress;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The callers that have yet to prove that they know the secret, bounded in time and in number. A
 * newcomer is never turned away, or strangers could lock peers out: the oldest caller from the
 * address that has the most makes room.
 */
final class Strangers {
  /** A peer is one for a single round trip. */
  static final int MAX = 256;

  /** Oldest first. */
  private final Map<SocketChannel, InetAddress> waiting = new LinkedHashMap<>();

  /** Hangs up on the caller, unless the result is run first. */
  synchronized Runnable add(SocketChannel socket) {
    if (waiting.size() == MAX) {
      Map<InetAddress, Long> counts =
          waiting.values().stream().collect(groupingBy(address -> address, counting()));
      drop(
          Collections.max(
              waiting.keySet(), Comparator.comparing(it -> counts.get(waiting.get(it)))));
    }
    waiting.put(socket, socket.socket().getInetAddress());
    CompletableFuture<Void> deadline = new CompletableFuture<>();
    var _ =
        deadline
            .orTimeout(Handshake.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
            .whenComplete((_, _) -> drop(socket));
    return () -> {
      remove(socket);
      deadline.complete(null);
    };
  }

  private void drop(SocketChannel socket) {
    if (remove(socket)) {
      Connections.hangUp(socket);
    }
  }

  private synchronized boolean remove(SocketChannel socket) {
    return waiting.remove(socket) != null;
  }
}
