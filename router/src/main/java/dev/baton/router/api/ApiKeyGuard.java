package dev.baton.router.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.RouterProperties;
import dev.baton.router.error.ApiException;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.PathContainer;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Keeps the inference routes to those who have the API key, before any body is read. */
@Component
final class ApiKeyGuard implements WebFilter {
  /** Matched as the routes themselves are, so that no spelling of a path reaches one unguarded. */
  private static final List<PathPattern> GUARDED =
      Stream.of("/v1/**", "/tokenize", "/detokenize")
          .map(PathPatternParser.defaultInstance::parse)
          .toList();

  private static final String SCHEME = "Bearer ";

  private final byte[] key;

  ApiKeyGuard(RouterProperties settings) {
    this.key = settings.apiKey().getBytes(UTF_8);
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    PathContainer path = exchange.getRequest().getPath().pathWithinApplication();
    if (key.length == 0 || GUARDED.stream().noneMatch(route -> route.matches(path))) {
      return chain.filter(exchange);
    }
    String header = exchange.getRequest().getHeaders().getFirst(HttpHeaders.AUTHORIZATION);
    if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return refuse(exchange, "No API key was sent. Send 'Authorization: Bearer YOUR_KEY'.");
    }
    byte[] given = header.substring(SCHEME.length()).strip().getBytes(UTF_8);
    // The time that this takes depends only on the length of its first argument.
    return MessageDigest.isEqual(given, key)
        ? chain.filter(exchange)
        : refuse(exchange, "The API key is not correct.");
  }

  private static Mono<Void> refuse(ServerWebExchange exchange, String message) {
    exchange.getResponse().getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
    return Mono.error(new ApiException(HttpStatus.UNAUTHORIZED, "invalid_api_key", null, message));
  }
}
