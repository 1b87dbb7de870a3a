package dev.baton.router.access;

import dev.baton.router.error.ApiException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * Keeps {@code /admin} to those who have the operator token. With none set the router is on
 * loopback, where the only strangers are web pages in the operator's own browser.
 */
@Component
final class OperatorGuard implements WebFilter {
  private static final PathPattern GUARDED = PathPatternParser.defaultInstance.parse("/admin/**");

  private final Bearer token;

  OperatorGuard(Secrets secrets) {
    this.token = new Bearer("operator token", "invalid_operator_token", secrets.operatorToken());
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    if (!GUARDED.matches(exchange.getRequest().getPath().pathWithinApplication())) {
      return chain.filter(exchange);
    }
    if (token.isSet()) {
      return token.check(exchange).then(Mono.defer(() -> chain.filter(exchange)));
    }
    if (isLocal(exchange.getRequest())) {
      return chain.filter(exchange);
    }
    String message =
        "With no operator token set, /admin answers only at localhost or a loopback address,"
            + " and not to a page of another origin. Set BATON_OPERATOR_TOKEN to allow more.";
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
        && namesLoopback(host)
        && (origin == null || origin.equalsIgnoreCase(scheme + host))
        && (site == null || site.equals("same-origin") || site.equals("none"));
  }

  /** Looks no name up: what a name resolves to is its owner's choice. */
  private static boolean namesLoopback(String host) {
    String name = host.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
    return name.equals("localhost") || (literal != null && literal.isLoopbackAddress());
  }
}
