package dev.baton.router.access;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.reactive.CorsUtils;
import org.springframework.web.cors.reactive.DefaultCorsProcessor;
import org.springframework.web.server.ServerWebExchange;

/** The web pages that may call the inference routes from a browser and read the answers. */
@ConfigurationProperties("baton")
public record AllowedOrigins(@DefaultValue List<String> allowedOrigins) {
  public AllowedOrigins {
    // vLLM takes this list as JSON.
    allowedOrigins =
        allowedOrigins.stream()
            .filter(origin -> !origin.matches("\\[\\s*]"))
            .map(origin -> origin.replaceAll("^[\\[\\s\"]+|\"[\\]\\s]*$", ""))
            .toList();
    for (String origin : allowedOrigins) {
      Assert.isTrue(
          origin.matches("\\*|[a-zA-Z][\\w+.-]*://[^/*\\s]+/?"),
          "baton.allowed-origins takes * or origins such as https://app.example.com, not "
              + origin);
    }
  }

  boolean allows(@Nullable String origin) {
    return origin != null && cors().checkOrigin(origin) != null;
  }

  /** Adds the headers that let the page read the answer. True if those are the whole answer. */
  boolean grant(ServerWebExchange exchange) {
    new DefaultCorsProcessor().process(cors(), exchange);
    return CorsUtils.isPreFlightRequest(exchange.getRequest());
  }

  private CorsConfiguration cors() {
    CorsConfiguration cors = new CorsConfiguration();
    cors.setAllowedOrigins(allowedOrigins);
    cors.setAllowedMethods(List.of("GET", "POST", "DELETE"));
    cors.addAllowedHeader(CorsConfiguration.ALL);
    cors.addExposedHeader(CorsConfiguration.ALL);
    cors.setMaxAge(Duration.ofMinutes(10));
    return cors;
  }
}
