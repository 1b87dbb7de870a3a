package dev.baton.cli.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls a router from its own host or cluster, and so by a name that its certificate may lack.
 *
 * @param certificate if given, the only one that is trusted, whatever name it bears
 */
public record RouterCalls(URI url, @Nullable String secret, @Nullable Path certificate) {
  public HttpURLConnection open(String route, Duration wait) throws IOException {
    var call = (HttpURLConnection) url.resolve(route).toURL().openConnection(Proxy.NO_PROXY);
    if (certificate != null && call instanceof HttpsURLConnection secure) {
      try {
        pin(secure, first(certificate));
      } catch (GeneralSecurityException e) {
        throw new IllegalArgumentException(
            "--ssl-certfile names %s, which holds no certificate".formatted(certificate), e);
      }
    }
    if (secret != null) {
      call.setRequestProperty("Authorization", "Bearer " + secret.strip());
    }
    call.setInstanceFollowRedirects(false);
    call.setConnectTimeout((int) wait.toMillis());
    call.setReadTimeout((int) wait.toMillis());
    return call;
  }

  /** A PEM file may have its key first. */
  private static Certificate first(Path file) throws IOException, GeneralSecurityException {
    byte[] bytes = Files.readAllBytes(file);
    int start = Math.max(0, new String(bytes, ISO_8859_1).indexOf("-----BEGIN CERTIFICATE"));
    return CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(bytes, start, bytes.length - start));
  }

  private static void pin(HttpsURLConnection call, Certificate expected)
      throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    trusted.setCertificateEntry("router", expected);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    call.setSSLSocketFactory(tls.getSocketFactory());
    call.setHostnameVerifier((_, session) -> presents(session, expected));
  }

  private static boolean presents(SSLSession session, Certificate expected) {
    try {
      return session.getPeerCertificates()[0].equals(expected);
    } catch (SSLPeerUnverifiedException _) {
      return false;
    }
  }

  @Override
  public String toString() {
    return url.toString(); // without the secret
  }
}
