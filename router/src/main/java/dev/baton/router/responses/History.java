package dev.baton.router.responses;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one client may see of the store. A miss is always an error, which says what to send.
 *
 * @param owner stands for the client's API key
 */
public record History(ResponseStore store, String owner) {
  public ObjectNode retrieve(String id) {
    return response(id).json();
  }

  public ObjectNode delete(String id) {
    if (!store.delete(owner, id)) {
      throw notFound(id);
    }
    ObjectNode deleted = JsonNodeFactory.instance.objectNode().put("id", id);
    return deleted.put("object", "response.deleted").put("deleted", true);
  }

  Response response(String id) {
    return store.get(owner, id).orElseThrow(() -> notFound(id));
  }

  /** The input and the output of the response that this field names. */
  List<Json> through(Field id) {
    Response previous =
        store
            .get(owner, id.text())
            .orElseThrow(() ->
                miss(HttpStatus.BAD_REQUEST, "previous_response_not_found", id.path(), id.text()));
    List<Json> items = new ArrayList<>(previous.input());
    items.addAll(previous.output());
    return items;
  }

  Json item(Field id) {
    return Ids.placeOf(id.text())
        .flatMap(place ->
            store
                .get(owner, place.responseId())
                .map(response -> place.isInput() ? response.input() : response.output())
                .filter(items -> place.index() < items.size())
                .map(items -> items.get(place.index())))
        .orElseThrow(() -> miss(HttpStatus.NOT_FOUND, "item_not_found", id.path(), id.text()));
  }

  void keep(String id, Response response) {
    store.put(owner, id, response);
  }

  private static ApiException notFound(String id) {
    return miss(HttpStatus.NOT_FOUND, "response_not_found", null, id);
  }

  private static ApiException miss(
      HttpStatus status, String code, @Nullable String param, String id) {
    String cause =
        Ids.isFromThisBoot(id)
            ? "it was made with 'store' false or another API key, did not finish, was deleted, is too large, or"
                + " has made way for newer responses"
            : "another server or router made it, or this router has restarted since";
    String message =
        ("'%s' was not found: %s. A router remembers only its own recent responses. Send the whole"
                + " conversation in 'input', with no 'previous_response_id' and no item references.")
            .formatted(ApiException.excerpt(id), cause);
    return new ApiException(status, code, param, message);
  }
}
