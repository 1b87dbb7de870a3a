package dev.baton.protocol.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.protocol.ClusterToken;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * An HMAC challenge and response, with which both ends of a loopback connection prove the token at
 * a fraction of the cost of TLS. Each message starts with {@link #MARK}.
 *
 * <pre>
 * client: its challenge, which ends as a request does, so that a web server refuses it at once
 * node:   its challenge, and its proof
 * client: its proof, or a TLS handshake if the node's was wrong
 * </pre>
 *
 * A proof covers both challenges and both socket addresses. So it cannot be replayed, and it fails
 * through a port forwarder or any other relay, which therefore sees only TLS.
 */
final class LoopbackProof {
  /** No HTTP request or answer, and no TLS record, starts with it. */
  static final byte MARK = '!';

  static final int CHALLENGE_BYTES = 36;
  static final int PROOF_BYTES = 32;

  private static final SecureRandom RANDOM = new SecureRandom();

  private final ClusterToken token;
  private final byte[][] context;

  LoopbackProof(
      ClusterToken token,
      SocketAddress client,
      byte[] clientChallenge,
      SocketAddress node,
      byte[] nodeChallenge) {
    this.token = token;
    context = new byte[][] {bytes(client), clientChallenge, bytes(node), nodeChallenge};
  }

  static boolean isLoopback(SocketAddress address) {
    return ((InetSocketAddress) address).getAddress().isLoopbackAddress();
  }

  static byte[] newChallenge() {
    byte[] nonce = new byte[16];
    RANDOM.nextBytes(nonce);
    return (HexFormat.of().formatHex(nonce) + "\r\n\r\n").getBytes(US_ASCII);
  }

  byte[] ofNode() {
    return token.derive("loopback node", context);
  }

  byte[] ofClient() {
    return token.derive("loopback client", context);
  }

  private static byte[] bytes(SocketAddress address) {
    InetSocketAddress socket = (InetSocketAddress) address;
    byte[] host = socket.getAddress().getAddress();
    return ByteBuffer.allocate(1 + host.length + Integer.BYTES)
        .put((byte) host.length)
        .put(host)
        .putInt(socket.getPort())
        .array();
  }
}
