package dev.baton.router.access;

import dev.baton.router.error.ApiException;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.PathContainer;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * Keeps the inference routes to those who have an API key, before any body is read. With none set
 * it refuses strangers' web pages, which reach loopback through their reader's browser.
 */
@Component
final class ApiKeyGuard implements WebFilter {
  /** Matched as the routes themselves are, so that no spelling of a path reaches one unguarded. */
  private static final List<PathPattern> GUARDED =
      Stream.of("/v1/**", "/v2/**", "/encode", "/rerank", "/score", "/tokenize", "/detokenize")
          .map(PathPatternParser.defaultInstance::parse)
          .toList();

  private final Bearer key;
  private final AllowedOrigins origins;

  ApiKeyGuard(ValidKeys keys, AllowedOrigins origins) {
    this.origins = origins;
    this.key = new Bearer("API key", "invalid_api_key", keys::now);
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    PathContainer path = exchange.getRequest().getPath().pathWithinApplication();
    if (GUARDED.stream().noneMatch(route -> route.matches(path))) {
      return chain.filter(exchange);
    }
    String origin = exchange.getRequest().getHeaders().getOrigin();
    boolean allowed = origins.allows(origin);
    if (allowed && origins.grant(exchange)) {
      return Mono.empty(); // a browser sends no key with its preflight
    }
    if (key.isSet()) {
      return key.check(exchange).then(Mono.defer(() -> chain.filter(exchange)));
    }
    if (!allowed && Origins.isForeignPage(origin)) {
      String message =
          "With no API key set, the only web pages that are served are those from localhost or a"
              + " loopback address. Name this one in --allowed-origins.";
      return Mono.error(new ApiException(HttpStatus.FORBIDDEN, "foreign_origin", null, message));
    }
    return chain.filter(exchange);
  }
}
