package dev.baton.router.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import java.security.MessageDigest;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A secret that callers prove in a header. */
final class Bearer {
  private final String name;
  private final String errorCode;
  private final byte[] secret;

  Bearer(String name, String errorCode, String secret) {
    this.name = name;
    this.errorCode = errorCode;
    this.secret = secret.getBytes(UTF_8);
  }

  boolean isSet() {
    return secret.length > 0;
  }

  /** Completes if the request has the secret, and otherwise fails with a 401. */
  Mono<Void> check(ServerWebExchange exchange) {
    List<String> sent = ApiKeys.sent(exchange.getRequest().getHeaders());
    if (sent.isEmpty()) {
      return refuse(exchange, "No %s was sent. Send it as 'Authorization: Bearer ...'.");
    }
    // The time that this takes depends only on the length of its first argument.
    return sent.stream().anyMatch(given -> MessageDigest.isEqual(given.getBytes(UTF_8), secret))
        ? Mono.empty()
        : refuse(exchange, "The %s is not correct.");
  }

  private Mono<Void> refuse(ServerWebExchange exchange, String sentence) {
    exchange.getResponse().getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
    return Mono.error(
        new ApiException(HttpStatus.UNAUTHORIZED, errorCode, null, sentence.formatted(name)));
  }
}
