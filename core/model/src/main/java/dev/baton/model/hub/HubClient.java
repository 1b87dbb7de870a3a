package dev.baton.model.hub;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Asks the hub about one repository, by the resolve route alone: every mirror has that one. */
final class HubClient {
  sealed interface Lookup {}

  record Found(RemoteFile file) implements Lookup {}

  /** Only the hub's own "no such entry" is {@code certain}; a mirror's bare 404 may change. */
  record Absent(boolean certain) implements Lookup {}

  /** The file from {@code start} on. That is 0 when the server ignored the range. */
  record Body(InputStream bytes, long start) {}

  private final HubSettings settings;
  private final ModelSource.Repository repository;
  private final HubRequests requests;
  private final URI endpoint;

  HubClient(HubSettings settings, ModelSource.Repository repository, Backoff.Sleeper sleeper)
      throws IOException {
    this.settings = settings;
    this.repository = repository;
    requests = new HubRequests(settings, sleeper);
    endpoint = settings.endpoint();
  }

  ModelSource.Repository repository() {
    return repository;
  }

  Lookup lookUp(String revision, String name, int retries) throws IOException {
    List<HttpURLConnection> hops =
        requests.send("HEAD", address(revision, name), 0, settings.lookupTimeout(), retries);
    HttpURLConnection last = hops.getLast();
    String code = header(hops, "X-Error-Code").orElse("");
    if (last.getResponseCode() == 404 && (code.isEmpty() || code.equals("EntryNotFound"))) {
      return new Absent(!code.isEmpty());
    }
    if (last.getResponseCode() >= 400) {
      throw failure(last.getResponseCode(), code);
    }
    String tag = header(hops, "X-Linked-Etag").or(() -> header(List.of(last), "ETag")).orElse("");
    RemoteFile file =
        new RemoteFile(
            name,
            header(hops, "X-Repo-Commit").orElse(""),
            tag.replaceAll("^W/|\"", ""),
            last.getHeaderFieldLong("X-Linked-Size", last.getContentLengthLong()));
    if (!file.wellFormed()) {
      throw new HubFailure(
          "%s gave no commit, hash and size for %s; check HF_ENDPOINT and any proxy"
              .formatted(endpoint, name));
    }
    return new Found(file);
  }

  /** The caller closes the stream. */
  Body read(RemoteFile file, long from) throws IOException {
    URI address = address(file.commit(), file.name());
    List<HttpURLConnection> hops =
        requests.send("GET", address, from, settings.downloadTimeout(), Backoff.RETRIES);
    HttpURLConnection last = hops.getLast();
    int status = last.getResponseCode();
    if (status != 200 && status != 206) {
      String code = header(hops, "X-Error-Code").orElse("");
      last.disconnect();
      // The store's own refusal, as of a link that has expired, may pass with a new link.
      throw hops.size() == 1 || Backoff.isTransient(status)
          ? failure(status, code)
          : new IOException(last.getURL().getHost() + " answered HTTP " + status);
    }
    return new Body(last.getInputStream(), status == 206 ? from : 0);
  }

  HubFailure failure(int status, String code) {
    return HubFailure.of(status, code, endpoint, repository, requests.accessAdvice());
  }

  private URI address(String revision, String name) {
    return URI.create(
        "%s/%s/resolve/%s/%s"
            .formatted(
                endpoint, repository.id(), encode(revision), encode(name).replace("%2F", "/")));
  }

  private static String encode(String segment) {
    return URLEncoder.encode(segment, StandardCharsets.UTF_8).replace("+", "%20");
  }

  private static Optional<String> header(List<HttpURLConnection> hops, String name) {
    return hops.stream().map(hop -> hop.getHeaderField(name)).filter(Objects::nonNull).findFirst();
  }
}
