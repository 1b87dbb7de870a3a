package dev.baton.router.access;

import dev.baton.router.error.ApiException;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;

/**
 * Keeps {@code /admin} to those who have the operator token. With none set the router is on
 * loopback, and asks for the API key if it has one, since a proxy can look like any local client.
 * It then also refuses what it can tell to come through a proxy, or from a stranger's web page.
 */
@Component
final class OperatorGuard implements WebFilter {
  private static final PathPattern GUARDED = PathPatternParser.defaultInstance.parse("/admin/**");

  private static final List<String> PROXY_HEADERS =
      List.of("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip");

  private final Bearer secret;
  private final boolean hasOperatorToken;

  OperatorGuard(Secrets secrets, ValidKeys keys) {
    hasOperatorToken = !secrets.operatorToken().isEmpty();
    String name = hasOperatorToken ? "operator token" : "API key";
    List<String> token = List.of(secrets.operatorToken());
    secret = new Bearer(name, "invalid_operator_token", hasOperatorToken ? () -> token : keys::now);
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    if (!GUARDED.matches(exchange.getRequest().getPath().pathWithinApplication())) {
      return chain.filter(exchange);
    }
    ServerHttpRequest request = exchange.getRequest();
    if (hasOperatorToken || (isLocal(request) && !isProxied(request))) {
      return secret.isSet()
          ? secret.check(exchange).then(Mono.defer(() -> chain.filter(exchange)))
          : chain.filter(exchange);
    }
    String message =
        "With no operator token set, /admin answers only at localhost or a loopback address,"
            + " and neither through a proxy nor to a page of another origin."
            + " Set BATON_OPERATOR_TOKEN to allow more.";
    return Mono.error(new ApiException(HttpStatus.FORBIDDEN, "foreign_origin", null, message));
  }

  /**
   * A page can forge none of these headers. One whose own name has been pointed at loopback counts
   * as the same origin, but that name is in {@code Host}.
   */
  private static boolean isLocal(ServerHttpRequest request) {
    HttpHeaders headers = request.getHeaders();
    String scheme = request.getSslInfo() == null ? "http://" : "https://";
    String host = headers.getFirst(HttpHeaders.HOST);
    String origin = headers.getOrigin();
    String site = headers.getFirst("sec-fetch-site");
    return host != null
        && Origins.namesLoopback(host)
        && (origin == null || origin.equalsIgnoreCase(scheme + host))
        && (site == null || site.equals("same-origin") || site.equals("none"));
  }

  /** Many proxies add such a header, and older releases of nginx speak HTTP/1.0 by default. */
  private static boolean isProxied(ServerHttpRequest request) {
    HttpServerRequest received = ServerHttpRequestDecorator.getNativeRequest(request);
    return received.version().equals(HttpVersion.HTTP_1_0)
        || PROXY_HEADERS.stream().anyMatch(request.getHeaders()::containsHeader);
  }
}
