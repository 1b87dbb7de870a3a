package dev.baton.protocol.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.ClusterToken;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A node's request that a router use it, or stop: a POST with no body, whose proof of the cluster
 * token is in {@link #HEADER}. It may cross plain HTTP and proxies.
 *
 * <p>The proof covers the route, the boot and the address, and a router lists an address only if
 * that boot answers there. So a recording can say nothing but what its node has said, and needs no
 * clock to go stale. The router proves the token when it connects to the node.
 *
 * @param route {@link #JOIN} or {@link #LEAVE}
 * @param id the node's boot
 * @param url where routers and other nodes reach it
 */
public record Join(String route, String id, String url) {
  /** Answered with {@code {"pool": NAME}}, or with an error as OpenAI's API writes it. */
  public static final String JOIN = "/cluster/join";

  public static final String LEAVE = "/cluster/leave";
  public static final String HEADER = "x-baton-proof";

  /** A router that starts knows all its nodes after this long. */
  public static final Duration RENEWAL = Duration.ofSeconds(2);

  /**
   * Guesses at a token can otherwise be tested only by those who reach a node. A join can be
   * overheard, and a router's port may be public, so a short token neither makes nor checks one.
   */
  public static final int MIN_TOKEN_LENGTH = 32;

  public static final String LONG_TOKEN =
      "a %s of at least %d characters (`openssl rand -hex 32` makes one)"
          .formatted(ClusterToken.VARIABLE, MIN_TOKEN_LENGTH);

  public static boolean isPossibleWith(Trust trust) {
    return trust.token().length() >= MIN_TOKEN_LENGTH;
  }

  public String pathAndQuery() {
    return "%s?id=%s&url=%s"
        .formatted(route, URLEncoder.encode(id, UTF_8), URLEncoder.encode(url, UTF_8));
  }

  public String proof(Trust trust) {
    if (!isPossibleWith(trust)) {
      throw new IllegalStateException("a join needs " + LONG_TOKEN);
    }
    return HexFormat.of().formatHex(trust.token().derive("join", pathAndQuery().getBytes(UTF_8)));
  }

  public boolean isProvedBy(@Nullable String proof, Trust trust) {
    return proof != null
        && MessageDigest.isEqual(proof.getBytes(UTF_8), proof(trust).getBytes(UTF_8));
  }
}
