package dev.baton.model.hub;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections through the proxy and with the certificates that the environment names, which
 * the JDK ignores. They are HttpURLConnections because HttpClient cannot time out a stalled body.
 */
final class Connections {
  private final HubSettings settings;
  private final Optional<SSLSocketFactory> tls;

  Connections(HubSettings settings) {
    this.settings = settings;
    tls = settings.path("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE").map(Connections::trusting);
  }

  HttpURLConnection open(URI address, Duration timeout) throws IOException {
    Optional<URI> proxy = proxyFor(address);
    HttpURLConnection connection =
        proxy.isPresent()
            ? through(proxy.get(), address)
            : (HttpURLConnection) address.toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      tls.ifPresent(secure::setSSLSocketFactory);
    }
    int millis = Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE);
    connection.setConnectTimeout(millis);
    connection.setReadTimeout(millis);
    connection.setInstanceFollowRedirects(false);
    return connection;
  }

  Optional<URI> proxyFor(URI address) {
    String host = "." + address.getHost().toLowerCase(Locale.ROOT);
    String exempt = settings.first("no_proxy", "NO_PROXY").orElse("").toLowerCase(Locale.ROOT);
    if (Arrays.stream(exempt.split("[,\\s]+"))
        .map(entry -> entry.replaceFirst("^\\*?\\.?", "."))
        .anyMatch(domain ->
            exempt.equals("*")
                || host.endsWith(domain)
                || (host + ":" + address.getPort()).endsWith(domain))) {
      return Optional.empty();
    }
    String variable = address.getScheme() + "_proxy";
    return settings
        .first(variable, variable.toUpperCase(Locale.ROOT), "all_proxy", "ALL_PROXY")
        .map(proxy -> proxy.contains("://") ? proxy : "http://" + proxy)
        .map(proxy -> HubSettings.webAddress(variable + " or all_proxy", proxy));
  }

  private static HttpURLConnection through(URI proxy, URI address) throws IOException {
    // Without this the JDK sends no password to a proxy that tunnels HTTPS.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    var at = new InetSocketAddress(proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort());
    var connection =
        (HttpURLConnection) address.toURL().openConnection(new Proxy(Proxy.Type.HTTP, at));
    if (proxy.getUserInfo() != null) {
      connection.setAuthenticator(new ProxyLogin(proxy.getUserInfo()));
    }
    return connection;
  }

  private static SSLSocketFactory trusting(Path bundle) {
    try (InputStream in = Files.newInputStream(bundle)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate authority :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry(Integer.toString(store.size()), authority);
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw new ModelException(
          "Cannot read the certificates that SSL_CERT_FILE or REQUESTS_CA_BUNDLE names: " + e, e);
    }
  }

  private static final class ProxyLogin extends Authenticator {
    private final PasswordAuthentication login;

    ProxyLogin(String userInfo) {
      String[] parts = userInfo.split(":", 2);
      login =
          new PasswordAuthentication(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray());
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      return getRequestorType() == RequestorType.PROXY ? login : null;
    }
  }
}
