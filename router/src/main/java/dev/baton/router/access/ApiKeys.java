package dev.baton.router.access;

import java.util.ArrayList;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.web.server.ServerWebExchange;

/** The secrets that a request carries: OpenAI's clients use one header, and Anthropic's another. */
public final class ApiKeys {
  private static final String SCHEME = "Bearer ";
  private static final String ACCEPTED = ApiKeys.class.getName();

  private ApiKeys() {}

  static List<String> sent(HttpHeaders headers) {
    List<String> keys = new ArrayList<>(2);
    String authorization = headers.getFirst(HttpHeaders.AUTHORIZATION);
    if (authorization != null && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      keys.add(authorization.substring(SCHEME.length()).strip());
    }
    String key = headers.getFirst("x-api-key");
    if (key != null) {
      keys.add(key.strip());
    }
    return keys;
  }

  static void accept(ServerWebExchange exchange, String key) {
    exchange.getAttributes().put(ACCEPTED, key);
  }

  /** Whose stored responses a request may see. A router with no key of its own takes any. */
  public static String owner(ServerWebExchange exchange) {
    String accepted = exchange.getAttribute(ACCEPTED);
    return accepted != null
        ? accepted
        : sent(exchange.getRequest().getHeaders()).stream().findFirst().orElse("");
  }
}
