package dev.baton.model.hub;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** The hub answered, and not with what was asked for. The message is written for the user. */
final class HubFailure extends IOException {
  HubFailure(String message) {
    super(message);
  }

  /** {@code code} is the hub's X-Error-Code, which mirrors leave out. */
  static HubFailure of(
      int status, String code, URI hub, ModelSource.Repository repository, String access) {
    String id = repository.id();
    if (code.equals("GatedRepo")) {
      return new HubFailure(
          "%s is gated: accept its terms at %s/%s and %s".formatted(id, hub, id, access));
    }
    if (code.equals("RevisionNotFound")) {
      return new HubFailure(
          "%s has no branch, tag or commit \"%s\"".formatted(id, repository.revision()));
    }
    if (status == 407) {
      return new HubFailure(
          "The proxy wants a valid login, as in https_proxy=http://user:password@host:port");
    }
    // The hub answers alike for a model that is private and one that does not exist.
    if (status == 401 || status == 403 || status == 404) {
      return new HubFailure(
          "There is no folder %s, and %s offers no model %s (HTTP %d). Check the spelling; if it is private, %s"
              .formatted(Path.of(id).toAbsolutePath(), hub, repository, status, access));
    }
    String cure =
        status == 429 ? ", its rate limit; try later, or set HF_TOKEN for a higher limit" : "";
    return new HubFailure(
        "Cannot fetch %s: %s answered HTTP %d%s".formatted(repository, hub, status, cure));
  }
}
