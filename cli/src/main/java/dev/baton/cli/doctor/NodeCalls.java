package dev.baton.cli.doctor;

import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.Wire;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Mismatch;
import dev.baton.protocol.trust.Trust;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Asks what is at an address. With encryption on, it believes only what comes over TLS. */
final class NodeCalls implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final URI url;
  private final Trust trust;
  private final HttpClient http;

  private NodeCalls(URI url, Trust trust) {
    this.url = url;
    this.trust = trust;
    HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    http = (trust.encrypts() ? client.sslContext(trust.tls()) : client).build();
  }

  static NodeCalls to(URI url, Map<String, String> environment) {
    boolean off = environment.getOrDefault("BATON_ENCRYPTION", "").strip().equalsIgnoreCase("off");
    return new NodeCalls(
        url,
        Trust.of(environment.get(ClusterToken.VARIABLE), off ? Encryption.OFF : Encryption.ON));
  }

  /** An empty object unless a node answers with JSON. */
  JsonNode get(String route) throws IOException, InterruptedException {
    HttpResponse<String> plain = send(trust.url(url, route));
    int status = plain.statusCode();
    if (!trust.encrypts()) {
      return switch (status) {
        case Mismatch.UNAUTHORIZED -> throw otherToken();
        case Mismatch.UPGRADE_REQUIRED ->
            throw new IOException(url + " has encryption on; unset BATON_ENCRYPTION");
        default -> json(plain);
      };
    }
    return switch (status) {
      case Mismatch.UNAUTHORIZED ->
          throw new IOException(
              url + " has encryption off, or is older; if it is off, set BATON_ENCRYPTION=off");
      case Mismatch.UPGRADE_REQUIRED ->
          json(send(URI.create("https://" + plain.uri().getRawAuthority() + route)));
      default -> Wire.JSON.createObjectNode();
    };
  }

  /** A router that asks for a secret names it in its error. */
  boolean isRouter() throws IOException, InterruptedException {
    HttpResponse<String> cluster = send(trust.url(url, "/admin/cluster"));
    return json(cluster).has("nodes") || cluster.body().contains("invalid_operator_token");
  }

  @Override
  public void close() {
    http.shutdownNow();
  }

  private static JsonNode json(HttpResponse<String> response) {
    try {
      return Wire.JSON.readTree(response.statusCode() == 200 ? response.body() : "{}");
    } catch (JacksonException notJson) {
      return Wire.JSON.createObjectNode();
    }
  }

  private HttpResponse<String> send(URI target) throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(target);
    trust.header().ifPresent(value -> request.header(Trust.HEADER, value));
    try {
      return http.sendAsync(
              request.build(),
              BodyHandlers.limiting(BodyHandlers.ofString(), Wire.MAX_MESSAGE_BYTES))
          .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw new IOException(
          "%s did not answer in %s s; check the address, and any firewall between the hosts"
              .formatted(url, TIMEOUT.toSeconds()),
          e);
    } catch (ExecutionException e) {
      throw Mismatch.isOtherToken(e) ? otherToken() : new IOException(explain(target, e), e);
    }
  }

  private IOException otherToken() {
    return new IOException(
        "%s asks for the cluster token; set %s to the one that it has"
            .formatted(url, ClusterToken.VARIABLE));
  }

  private String explain(URI target, ExecutionException failure) {
    if (!(failure.getCause() instanceof ConnectException refusal)) {
      return "%s does not speak %s; give the node's --port, with http://"
          .formatted(url, target.getScheme().toUpperCase(Locale.ROOT));
    }
    return refusal.getCause() instanceof UnresolvedAddressException
        ? "the host name %s is not known; check its spelling".formatted(url.getHost())
        : "cannot connect to %s; check the port (by default 8200, or 8100 for `baton prefill`), and the node's --host"
            .formatted(url);
  }
}
