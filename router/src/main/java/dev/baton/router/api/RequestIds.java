package dev.baton.router.api;

import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Gives every response an id: the client's own if that is safe to repeat, else a new one. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class RequestIds implements WebFilter {
  private static final String HEADER = "x-request-id";
  private static final Pattern SAFE = Pattern.compile("[\\w.:-]{1,128}");

  static String of(ServerWebExchange exchange) {
    return Objects.requireNonNullElse(exchange.getResponse().getHeaders().getFirst(HEADER), "-");
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    String given = exchange.getRequest().getHeaders().getFirst(HEADER);
    String id =
        given != null && SAFE.matcher(given).matches() ? given : UUID.randomUUID().toString();
    exchange.getResponse().getHeaders().set(HEADER, id);
    return chain.filter(exchange);
  }
}
