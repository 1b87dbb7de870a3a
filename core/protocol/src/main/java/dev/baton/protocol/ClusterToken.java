package dev.baton.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The secret that routers and nodes share. It travels as a bearer token, and is never printed. */
public final class ClusterToken {
  public static final String HEADER = "Authorization";
  public static final String VARIABLE = "BATON_CLUSTER_TOKEN";

  /** What a node's status 401 means, and its cure. */
  public static final String REFUSAL =
      "the cluster token is missing or wrong; give every router and node the same " + VARIABLE;

  /** Sends nothing and admits everyone, so it is for loopback only. */
  public static final ClusterToken NONE = new ClusterToken(null);

  private final @Nullable String header;

  private ClusterToken(@Nullable String header) {
    this.header = header;
  }

  /** {@link #NONE} if the secret is null or blank. */
  public static ClusterToken of(@Nullable String secret) {
    if (secret == null || secret.isBlank()) {
      return NONE;
    }
    if (!secret.strip().chars().allMatch(unit -> unit > ' ' && unit <= '~')) {
      throw new IllegalArgumentException(VARIABLE + " must be printable ASCII with no spaces");
    }
    return new ClusterToken("Bearer " + secret.strip());
  }

  /** The value of {@link #HEADER} to send, if there is a secret. */
  public Optional<String> header() {
    return Optional.ofNullable(header);
  }

  /** Its time depends on the length of what was presented, and on nothing of the secret. */
  public boolean admits(@Nullable String presented) {
    return header == null
        || (presented != null
            && MessageDigest.isEqual(presented.getBytes(UTF_8), header.getBytes(UTF_8)));
  }
}
