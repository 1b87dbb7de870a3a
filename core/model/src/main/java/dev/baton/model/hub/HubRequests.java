package dev.baton.model.hub;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends and retries requests. It follows redirects by hand, so that the token goes to the hub's own
 * origin and nowhere else.
 */
final class HubRequests {
  private static final Logger LOG = LoggerFactory.getLogger(HubRequests.class);
  private static final String NEW_TOKEN =
      "log in again with `hf auth login --force`, or set a new HF_TOKEN";
  private static final int MAX_REDIRECTS = 10;

  private final Connections connections;
  private final URI endpoint;
  private final Backoff.Sleeper sleeper;
  private final Optional<String> token;
  private boolean tokenRefused;

  HubRequests(HubSettings settings, Backoff.Sleeper sleeper) throws IOException {
    this.sleeper = sleeper;
    connections = new Connections(settings);
    endpoint = settings.endpoint();
    token = settings.token();
  }

  /** What a user who was denied a model is to do. */
  String accessAdvice() {
    if (tokenRefused) {
      return "replace your token, which has expired or is invalid: " + NEW_TOKEN;
    }
    return token.isPresent()
        ? "check that your token (HF_TOKEN or `hf auth login`) may read it"
        : "set HF_TOKEN";
  }

  /** Every answer on the way of the last try. */
  List<HttpURLConnection> send(String method, URI first, long from, Duration timeout, int retries)
      throws IOException {
    Backoff backoff = new Backoff(sleeper, retries);
    while (true) {
      try {
        List<HttpURLConnection> hops = follow(method, first, from, timeout);
        if (!dropsToken(hops.getLast()) && !backoff.retryAfter(hops.getLast())) {
          return hops;
        }
        hops.getLast().disconnect();
      } catch (ConnectException | NoRouteToHostException unreachable) {
        throw unreachable;
      } catch (SocketException | SocketTimeoutException broken) {
        // A download counts its broken connections itself, by whether it gets further.
        if (method.equals("GET") || !backoff.retryAfter(broken)) {
          throw broken;
        }
      }
    }
  }

  /** The hub may refuse a bad token even for a public model, which needs none. */
  private boolean dropsToken(HttpURLConnection answer) throws IOException {
    if (answer.getResponseCode() != 401 || !sendsTokenTo(URI.create(answer.getURL().toString()))) {
      return false;
    }
    LOG.warn(
        "{} refused your token, so Baton goes on without it. To replace it, {}",
        endpoint,
        NEW_TOKEN);
    tokenRefused = true;
    return true;
  }

  /** A HEAD stops once the hub has described the file in full. */
  private List<HttpURLConnection> follow(String method, URI first, long from, Duration timeout)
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
      if (sendsTokenTo(address)) {
        hop.setRequestProperty("Authorization", "Bearer " + token.orElseThrow());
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

  private boolean sendsTokenTo(URI address) {
    return token.isPresent()
        && !tokenRefused
        && address.getScheme().equals(endpoint.getScheme())
        && address.getHost().equalsIgnoreCase(endpoint.getHost())
        && address.getPort() == endpoint.getPort();
  }
}
