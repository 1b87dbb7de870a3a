package dev.baton.cli.doctor;

import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.transfer.peer.Card;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/**
 * A running node, as {@code --peer} names it.
 *
 * @param card lets its holder read the node's pool, and so is never printed
 */
record Node(Report.Peer description, String card) {
  private static final String EXAMPLE = "such as http://10.0.0.5:8100";

  /** Fails with what is there instead. */
  static Node find(String given) throws IOException, InterruptedException {
    URI url = parse(given);
    try (NodeCalls calls = NodeCalls.to(url, System.getenv())) {
      JsonNode status = calls.get(Wire.STATUS);
      if (!status.has("fingerprint")) {
        throw new IOException(
            calls.isRouter()
                ? "%s is a router; give --peer one of the nodes that %s/admin/cluster lists"
                    .formatted(url, url)
                : url + " answers, but is not a Baton node; check the port");
      }
      String role = status.findPath("role").asString("").toLowerCase(Locale.ROOT);
      JsonNode card = calls.get(LeaseRoutes.CARD).path("transfer");
      if (!card.isString()) {
        throw new IOException(
            "the %s node at %s offers no card; run the same version of Baton on both hosts"
                .formatted(role, url));
      }
      String id = status.path("id").asString("");
      // A pool of several regions has a line for each, and the first speaks for the node.
      return new Node(
          new Report.Peer(url.toString(), id, role, status.path("device").asString("")),
          card.asString().lines().findFirst().orElse(""));
    }
  }

  /** The scheme may be left out, and a path is ignored. */
  static URI parse(String given) throws IOException {
    String text = given.strip();
    try {
      URI url = new URI(text.contains("://") ? text : "http://" + text).parseServerAuthority();
      String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
      if (List.of("http", "https").contains(scheme)
          && url.getHost() != null
          && url.getPort() <= 0xffff
          && !url.getPath().startsWith("//")
          && !url.getHost().matches("(?i)https?")) {
        return new URI(scheme, null, url.getHost(), url.getPort(), null, null, null);
      }
    } catch (URISyntaxException e) {
      throw new IOException(notAUrl(given) + " (" + e.getReason() + ")", e);
    }
    throw new IOException(notAUrl(given));
  }

  boolean isOnCpu() {
    return description.device().equalsIgnoreCase("cpu");
  }

  /** This host's address on the route to the node. Connecting a datagram socket sends nothing. */
  InetAddress localAddress() throws IOException {
    InetSocketAddress target = Card.parse(card).address();
    try (DatagramSocket socket = new DatagramSocket(null)) {
      socket.connect(target);
      return socket.getLocalAddress();
    } catch (IOException e) {
      throw new IOException(
          "the node offers its pool at %s, to which this host has no route (%s)"
              .formatted(target.getHostString(), e.getMessage()),
          e);
    }
  }

  private static String notAUrl(String given) {
    return "--peer takes a node's URL, %s, and not '%s'".formatted(EXAMPLE, given);
  }
}
