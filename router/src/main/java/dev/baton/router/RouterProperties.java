package dev.baton.router;

import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The router's settings.
 *
 * @param port 0 takes a free one
 * @param model a folder or a hub id
 * @param servedModelName what clients call the model; empty for the value of {@code model}
 * @param shutdownTimeout how long requests get to finish once the router is told to stop
 * @param podSelector the labels of the Pods that hold nodes; empty outside Kubernetes
 */
@ConfigurationProperties("baton")
public record RouterProperties(
    @DefaultValue("127.0.0.1") String host,
    @DefaultValue("8000") int port,
    @DefaultValue("") String model,
    @DefaultValue("main") String revision,
    @DefaultValue("") String servedModelName,
    @DefaultValue("auto") Disaggregation disaggregate,
    @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS) Duration shutdownTimeout,
    @DefaultValue List<URI> prefillUrl,
    @DefaultValue List<URI> decodeUrl,
    @DefaultValue("") String podSelector) {

  public RouterProperties {
    require(port >= 0 && port <= 65_535, "baton.port must be from 0 to 65535, not " + port);
    require(!model.isBlank(), "baton.model must name a model folder or a hub id");
    if (podSelector.isBlank()) {
      require(!decodeUrl.isEmpty(), "baton.decode-url must list at least one decode node");
      require(
          disaggregate != Disaggregation.ALWAYS || !prefillUrl.isEmpty(),
          "baton.disaggregate is always, so baton.prefill-url must list at least one prefill node");
    } else {
      require(
          prefillUrl.isEmpty() && decodeUrl.isEmpty(),
          "baton.pod-selector finds the nodes, so leave out baton.prefill-url and baton.decode-url");
    }
    requireWait("baton.shutdown-timeout", shutdownTimeout);
    servedModelName = servedModelName.isBlank() ? model : servedModelName;
    prefillUrl = prefillUrl.stream().map(url -> origin("baton.prefill-url", url)).toList();
    decodeUrl = decodeUrl.stream().map(url -> origin("baton.decode-url", url)).toList();
    Set<URI> seen = new HashSet<>();
    Stream.concat(prefillUrl.stream(), decodeUrl.stream())
        .forEach(url -> require(seen.add(url), "the node " + url + " is listed twice"));
  }

  private static URI origin(String property, URI url) {
    require(
        ("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
            && url.getHost() != null
            && (url.getPath().isEmpty() || url.getPath().equals("/")),
        "%s must look like http://host:port, not %s".formatted(property, url));
    return URI.create(url.getScheme() + "://" + url.getRawAuthority());
  }

  static void requireWait(String property, Duration wait) {
    require(
        !wait.isNegative() && wait.compareTo(Duration.ofDays(1)) <= 0,
        property + " must be from 0s to 1d");
  }

  static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
