package dev.baton.router.responses;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * The responses that this router remembers, apart for each API key. The least recently used goes
 * first. Equal parts are held once, so a turn costs only what it adds. Thread-safe.
 */
public final class ResponseStore {
  /** For a map's entry and the small objects around it. */
  private static final int ENTRY_BYTES = 160;

  private static final int REFERENCE_BYTES = 4;

  private record Key(String owner, String id) {
    int heapBytes() {
      return 2 * ENTRY_BYTES + owner.length();
    }
  }

  private static final class Shared {
    final Json json;
    int users;

    Shared(Json json) {
      this.json = json;
    }
  }

  private final long capacityBytes;
  private final SequencedMap<Key, Response> responses = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Json, Shared> parts = new HashMap<>();
  private long heldBytes;

  public ResponseStore(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  synchronized long heldBytes() {
    return heldBytes;
  }

  synchronized void put(String owner, String id, Response response) {
    if (response.parts().mapToLong(part -> ENTRY_BYTES + part.size()).sum() > capacityBytes) {
      return; // it would only push all the others out
    }
    Key key = new Key(owner, id);
    responses.put(key, response.mapParts(this::hold));
    heldBytes += key.heapBytes();
    while (heldBytes > capacityBytes) {
      Map.Entry<Key, Response> oldest = responses.pollFirstEntry();
      release(oldest.getKey(), oldest.getValue());
    }
  }

  synchronized Optional<Response> get(String owner, String id) {
    return Optional.ofNullable(responses.get(new Key(owner, id)));
  }

  /** False if there was none. */
  synchronized boolean delete(String owner, String id) {
    Key key = new Key(owner, id);
    Response response = responses.remove(key);
    if (response != null) {
      release(key, response);
    }
    return response != null;
  }

  private Json hold(Json part) {
    Shared shared = parts.computeIfAbsent(part, Shared::new);
    heldBytes += REFERENCE_BYTES + (shared.users++ == 0 ? ENTRY_BYTES + part.size() : 0);
    return shared.json;
  }

  private void release(Key key, Response response) {
    heldBytes -= key.heapBytes();
    response
        .parts()
        .forEach(part -> {
          Shared left = parts.computeIfPresent(part, (_, held) -> --held.users > 0 ? held : null);
          heldBytes -= REFERENCE_BYTES + (left == null ? ENTRY_BYTES + part.size() : 0);
        });
  }
}
