package dev.baton.node.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Wire;
import dev.baton.protocol.trust.Join;
import dev.baton.protocol.trust.Trust;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.PrematureCloseException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A node's calls to the routers at one URL. */
final class RouterClient {
  private static final Duration CONNECT_WAIT = Duration.ofSeconds(2);

  /** Longer than a router waits for this node's status, so that its verdict arrives. */
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  private static final int MAX_ANSWER_BYTES = 16 << 10;

  private final URI url;
  private final Trust trust;
  private final HttpClient http;

  /** Each call has a new connection, so that a balancer leads to each of its routers in time. */
  RouterClient(URI url, String caFile, Trust trust) {
    this.url = url;
    this.trust = trust;
    HttpClient plain =
        HttpClient.newConnection()
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) CONNECT_WAIT.toMillis());
    SslContext tls = url.getScheme().equals("https") ? trusting(caFile) : null;
    http = tls == null ? plain : plain.secure(spec -> spec.sslContext(tls));
  }

  private static SslContext trusting(String caFile) {
    try {
      return SslContextBuilder.forClient()
          .endpointIdentificationAlgorithm("HTTPS")
          .trustManager(caFile.isBlank() ? null : new File(caFile))
          .build();
    } catch (SSLException | IllegalArgumentException _) {
      throw new IllegalArgumentException(
          "--router-ca names %s, which is not a readable file of PEM certificates"
              .formatted(caFile));
    }
  }

  /** Never fails. An address that was looked up has its name, which TLS checks. */
  Mono<Standing> send(Join join, InetAddress address) {
    return http.remoteAddress(() -> new InetSocketAddress(address, url.getPort()))
        .headers(headers ->
            headers
                .set(HttpHeaderNames.HOST, url.getRawAuthority())
                .set(Join.HEADER, join.proof(trust)))
        .post()
        .uri(url.getRawPath() + join.pathAndQuery())
        .response((head, body) -> read(body).map(json -> judge(head.status().code(), json)))
        .single()
        .timeout(ANSWER_WAIT)
        .onErrorResume(error -> Mono.just(new Standing.Unreached(explain(error))));
  }

  private static Mono<JsonNode> read(ByteBufFlux body) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    return body.asByteArray()
        .doOnNext(bytes::writeBytes)
        .takeUntil(_ -> bytes.size() > MAX_ANSWER_BYTES)
        .then(Mono.fromSupplier(() -> Wire.JSON.readTree(bytes.toString(UTF_8))))
        .onErrorReturn(JacksonException.class, MissingNode.getInstance());
  }

  private static Standing judge(int status, JsonNode answer) {
    if (status == 200 && answer.path("pool").isString()) {
      return new Standing.Joined(oneLine(answer.path("pool").stringValue()));
    }
    String message = oneLine(answer.at("/error/message").stringValue(""));
    if (status == 404 || message.isEmpty()) {
      return new Standing.Unreached(
          "it answers HTTP %d, and not as a Baton router of this version does".formatted(status));
    }
    return status == 503 ? new Standing.Unreached(message) : new Standing.Refused(message);
  }

  private String explain(Throwable error) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
    String message = oneLine(root.getMessage());
    if (Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .anyMatch(CertificateException.class::isInstance)) {
      return "its certificate is not accepted (%s); use a name that it holds, and give its issuer as --router-ca"
          .formatted(message);
    }
    return switch (root) {
      case TimeoutException _, ConnectTimeoutException _ -> "it is silent";
      case ConnectException _ -> "it refuses connections";
      case NotSslRecordException _ -> "it does not speak TLS; write http://";
      case PrematureCloseException _ when url.getScheme().equals("http") ->
          "it has closed the connection; if it serves TLS, write https://";
      default -> message.isEmpty() ? "the connection has failed" : message;
    };
  }

  /** Whoever answers has proved nothing, and its words go into the log. */
  private static String oneLine(@Nullable String text) {
    return Objects.toString(text, "").replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
  }
}
