package dev.baton.router.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Secrets of which callers prove one in a header. */
final class Bearer {
  private final String name;
  private final String errorCode;
  private final Supplier<List<String>> secrets;

  Bearer(String name, String errorCode, Supplier<List<String>> secrets) {
    this.name = name;
    this.errorCode = errorCode;
    this.secrets = secrets;
  }

  boolean isSet() {
    return !secrets.get().isEmpty();
  }

  /** Completes if the request has one of the secrets, and otherwise fails with a 401. */
  Mono<Void> check(ServerWebExchange exchange) {
    List<String> sent = ApiKeys.sent(exchange.getRequest().getHeaders());
    if (sent.isEmpty()) {
      return refuse(exchange, "No %s was sent. Send it as 'Authorization: Bearer ...'.");
    }
    for (String given : sent) {
      if (isValid(given.getBytes(UTF_8))) {
        ApiKeys.accept(exchange, given);
        return Mono.empty();
      }
    }
    return refuse(exchange, "The %s is not correct.");
  }

  private boolean isValid(byte[] given) {
    // The time that a comparison takes depends only on the length of its first argument.
    return secrets.get().stream()
        .anyMatch(one -> MessageDigest.isEqual(given, one.getBytes(UTF_8)));
  }

  private Mono<Void> refuse(ServerWebExchange exchange, String sentence) {
    exchange.getResponse().getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
    return Mono.error(
        new ApiException(HttpStatus.UNAUTHORIZED, errorCode, null, sentence.formatted(name)));
  }
}
