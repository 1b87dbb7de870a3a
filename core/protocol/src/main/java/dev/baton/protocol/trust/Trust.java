package dev.baton.protocol.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.ClusterToken;
import dev.baton.tls.MutualTls;
import java.net.URI;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A process's membership of its cluster. Thread-safe.
 *
 * <p>With encryption on, each connection proves the token both ways before it carries a request.
 * With encryption off, each request has a header that is derived from the token.
 */
public final class Trust {
  public static final String HEADER = "Authorization";

  private final ClusterToken token;
  private final Encryption encryption;
  private final String bearer;
  private @Nullable SSLContext tls;

  public Trust(ClusterToken token, Encryption encryption) {
    this.token = token;
    this.encryption = encryption;
    bearer = "Bearer " + HexFormat.of().formatHex(token.derive("bearer"));
  }

  /** Takes this user's own token if the secret is null or blank. */
  public static Trust of(@Nullable String secret, Encryption encryption) {
    return new Trust(
        ClusterToken.parse(secret).orElseGet(() -> UserToken.load(System.getenv())), encryption);
  }

  public boolean encrypts() {
    return encryption == Encryption.ON;
  }

  /** The value of {@link #HEADER} to send, if encryption is off. */
  public Optional<String> header() {
    return encrypts() ? Optional.empty() : Optional.of(bearer);
  }

  /** Its time depends on the length of what was presented, and on nothing of the secret. */
  public boolean admits(@Nullable String header) {
    return !encrypts()
        && header != null
        && MessageDigest.isEqual(header.getBytes(UTF_8), bearer.getBytes(UTF_8));
  }

  /** Made on first use, which a cluster on loopback never has. */
  public synchronized SSLContext tls() {
    if (tls == null) {
      tls = MutualTls.of(token.derive("tls")).context();
    }
    return tls;
  }

  /** For a client that has a {@link ClientHandshake}, and so must add no TLS of its own. */
  public URI url(URI node, String route) {
    if (encrypts() && node.getScheme().equals("https")) {
      int port = node.getPort() < 0 ? 443 : node.getPort();
      return URI.create("http://" + node.getHost() + ":" + port + route);
    }
    return node.resolve(route);
  }

  ClusterToken token() {
    return token;
  }
}
