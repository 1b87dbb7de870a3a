package dev.baton.node.join;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which routers a node joins.
 *
 * @param routerUrl empty for a node that waits to be listed
 * @param routerCa a PEM file of the certificates to trust, or empty for those of the JVM
 */
@ConfigurationProperties("baton")
public record JoinSettings(
    @DefaultValue List<String> routerUrl, @DefaultValue("") String routerCa) {

  /** Each with a scheme and a port, and with only the path that a proxy puts before the routes. */
  List<URI> routers() {
    return routerUrl.stream()
        .filter(text -> !text.isBlank())
        .map(JoinSettings::parse)
        .distinct()
        .toList();
  }

  /** It also takes {@code host:port}, and the base URL that OpenAI's clients are given. */
  private static URI parse(String text) {
    String complaint = "--router-url must look like http://host:port, not " + text;
    try {
      URI url = new URI(text.contains("://") ? text.strip() : "http://" + text.strip());
      String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
      if (!scheme.matches("https?") || url.getHost() == null || url.getPort() > 65_535) {
        throw new IllegalArgumentException(complaint);
      }
      int port = url.getPort() >= 0 ? url.getPort() : scheme.equals("https") ? 443 : 80;
      String prefix = url.getRawPath().replaceFirst("(/v1)?/*$", "");
      return new URI(scheme + "://" + url.getHost() + ":" + port + prefix);
    } catch (URISyntaxException _) {
      throw new IllegalArgumentException(complaint);
    }
  }
}
