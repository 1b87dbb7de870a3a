package dev.baton.protocol.trust;

import dev.baton.protocol.ClusterToken;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a node and its caller do not trust each other, as the caller reports it. */
public enum Mismatch {
  TOKEN(
      "the cluster token is missing or wrong; give every router and node the same "
          + ClusterToken.VARIABLE),
  NODE_ENCRYPTS(
      "the node has encryption on and its caller has not; give every router and node the same"
          + " --encryption"),
  NODE_IS_PLAIN(
      "it answers in plain HTTP, so it has encryption off or is not a Baton node of this version;"
          + " give every router and node the same --encryption");

  /** A node's status for a request on a connection that has proved nothing. */
  public static final int UPGRADE_REQUIRED = 426;

  /** With encryption off, a node's status for a request without the right header. */
  public static final int UNAUTHORIZED = 401;

  private final String message;

  Mismatch(String message) {
    this.message = message;
  }

  public static Optional<Mismatch> ofStatus(int status) {
    return switch (status) {
      case UNAUTHORIZED -> Optional.of(TOKEN);
      case UPGRADE_REQUIRED -> Optional.of(NODE_ENCRYPTS);
      default -> Optional.empty();
    };
  }

  /** Whether a TLS handshake has failed because the node holds another token. */
  public static boolean isOtherToken(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(CertificateException.class::isInstance);
  }

  /** The cause and the cure, in one line. */
  public String message() {
    return message;
  }

  public IOException exception() {
    return new IOException(message);
  }
}
