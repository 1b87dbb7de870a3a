package dev.baton.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.security.spec.NamedParameterSpec;
import javax.crypto.KDF;
import javax.crypto.spec.HKDFParameterSpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/**
 * The JDK's TLS 1.3 for the holders of one secret. Each derives the same Ed25519 key pair from it,
 * shows that key's certificate, and accepts no other key from its peer. Thread-safe.
 *
 * <p>Anyone who connects sees the public key and can test guesses of the secret against it. So give
 * it random bytes, or stretch a secret that a person chose.
 */
public final class MutualTls {
  public static final String PROTOCOL = "TLSv1.3";

  /** The fastest of TLS 1.3's suites on a processor with AES instructions. */
  public static final String CIPHER_SUITE = "TLS_AES_128_GCM_SHA256";

  private static final int SEED_BYTES = 32;
  private static final char[] NO_PASSWORD = {};

  private final SSLContext context;

  private MutualTls(SSLContext context) {
    this.context = context;
  }

  public static MutualTls of(byte[] secret) {
    try {
      KeyPair keys = keyPair(secret);
      SSLContext context = SSLContext.getInstance(PROTOCOL);
      context.init(
          keyManagers(keys, SelfSigned.certificate(keys)),
          new TrustManager[] {new PinnedKey(keys.getPublic())},
          null);
      return new MutualTls(context);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("This Java runtime lacks TLS 1.3 with Ed25519", e);
    }
  }

  /** Give each of its sockets and engines the {@link #parameters}. */
  public SSLContext context() {
    return context;
  }

  /** For both ends. Without them a server would not ask who its client is. */
  public static SSLParameters parameters() {
    SSLParameters parameters =
        new SSLParameters(new String[] {CIPHER_SUITE}, new String[] {PROTOCOL});
    parameters.setNeedClientAuth(true);
    return parameters;
  }

  private static KeyPair keyPair(byte[] secret) throws GeneralSecurityException {
    byte[] seed =
        KDF.getInstance("HKDF-SHA256")
            .deriveData(HKDFParameterSpec.ofExtract().addIKM(secret).thenExpand(null, SEED_BYTES));
    KeyPairGenerator generator = KeyPairGenerator.getInstance("Ed25519");
    // An Ed25519 private key is its seed, and only a generator computes the public key from one.
    generator.initialize(
        NamedParameterSpec.ED25519,
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            System.arraycopy(seed, 0, bytes, 0, bytes.length);
          }
        });
    return generator.generateKeyPair();
  }

  private static KeyManager[] keyManagers(KeyPair keys, X509Certificate certificate)
      throws GeneralSecurityException, IOException {
    // Unlike PKCS12, this type spends no time on stretching a password. It stays in memory.
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("baton", keys.getPrivate(), NO_PASSWORD, new Certificate[] {certificate});
    KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }
}
