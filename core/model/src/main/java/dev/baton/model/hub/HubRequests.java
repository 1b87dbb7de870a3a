package dev.baton.model.hub;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows redirects by hand, so that the token goes to the hub's own origin and nowhere else. */
final class HubRequests {
  private static final int MAX_REDIRECTS = 10;

  private final Connections connections;
  private final URI endpoint;
  private final Optional<String> token;

  HubRequests(HubSettings settings) throws IOException {
    connections = new Connections(settings);
    endpoint = settings.endpoint();
    token = settings.token();
  }

  boolean hasToken() {
    return token.isPresent();
  }

  /** Every answer on the way. A HEAD stops once the hub has described the file in full. */
  List<HttpURLConnection> send(String method, URI first, long from, Duration timeout)
      throws IOException {
    List<HttpURLConnection> hops = new ArrayList<>();
    for (URI address = first; hops.size() <= MAX_REDIRECTS; ) {
      HttpURLConnection hop = connections.open(address, timeout);
      hops.add(hop);
      hop.setRequestMethod(method);
      hop.setRequestProperty("User-Agent", "baton");
      hop.setRequestProperty("Accept-Encoding", "identity");
      if (from > 0) {
        hop.setRequestProperty("Range", "bytes=" + from + "-");
      }
      if (token.isPresent() && atEndpoint(address)) {
        hop.setRequestProperty("Authorization", "Bearer " + token.get());
      }
      if (hop.getResponseCode() / 100 != 3
          || (method.equals("HEAD") && hop.getHeaderField("X-Linked-Size") != null)) {
        return hops;
      }
      hop.getInputStream().close();
      address = redirected(address, hop.getHeaderField("Location"));
    }
    throw new HubFailure(first + " redirects without end");
  }

  private static URI redirected(URI from, @Nullable String location) throws HubFailure {
    try {
      return HubSettings.webAddress(
          "Location", from.resolve(Objects.toString(location, "")).toString());
    } catch (IllegalArgumentException | ModelException _) {
      throw new HubFailure(from.getHost() + " redirects to something that is not a web address");
    }
  }

  private boolean atEndpoint(URI address) {
    return address.getScheme().equals(endpoint.getScheme())
        && address.getHost().equalsIgnoreCase(endpoint.getHost())
        && address.getPort() == endpoint.getPort();
  }
}
