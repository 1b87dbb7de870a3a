package dev.baton.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The secret that routers and nodes share. It is never sent or printed: only what {@link #derive}
 * makes of it leaves this class. Thread-safe.
 */
public final class ClusterToken {
  public static final String VARIABLE = "BATON_CLUSTER_TOKEN";

  private static final String MAC = "HmacSHA256";
  private static final int KEY_BYTES = 32;

  /** What each guess of a token costs a stranger, and each process once as it starts. */
  private static final int STRETCH_ROUNDS = 100_000;

  private static final byte[] SALT = "baton cluster token".getBytes(US_ASCII);

  private final SecretKeySpec key;
  private final int length;

  private ClusterToken(byte[] key, int length) {
    this.length = length;
    this.key = new SecretKeySpec(key, MAC);
  }

  /** Empty if the secret is null or blank. */
  public static Optional<ClusterToken> parse(@Nullable String secret) {
    return secret == null || secret.isBlank() ? Optional.empty() : Optional.of(of(secret));
  }

  /** A secret of 64 hex digits is a key already. Any other is stretched, which takes a moment. */
  public static ClusterToken of(String secret) {
    String text = secret.strip();
    if (!text.matches("\\p{Graph}+")) {
      throw new IllegalArgumentException(VARIABLE + " must be printable ASCII with no spaces");
    }
    return new ClusterToken(
        text.matches("[0-9a-f]{64}") ? HexFormat.of().parseHex(text) : stretch(text),
        text.length());
  }

  public static String newSecret() {
    byte[] bytes = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Of the secret, in characters. */
  public int length() {
    return length;
  }

  /** 32 bytes that tell nothing of the token, or of what another purpose or context gives. */
  public byte[] derive(String purpose, byte[]... context) {
    try {
      Mac mac = Mac.getInstance(MAC);
      mac.init(key);
      mac.update((purpose + '\n').getBytes(US_ASCII));
      for (byte[] part : context) {
        mac.update(part);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime lacks " + MAC, e);
    }
  }

  private static byte[] stretch(String secret) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2With" + MAC)
          .generateSecret(
              new PBEKeySpec(secret.toCharArray(), SALT, STRETCH_ROUNDS, KEY_BYTES * Byte.SIZE))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime lacks PBKDF2", e);
    }
  }
}
