package dev.baton.router.responses;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.StringNode;

class ResponseStoreTest {
  private static final int ITEM_BYTES = 10_000;

  private final ResponseStore store = new ResponseStore(35_000);

  @Test
  void theLeastRecentlyUsedGoesFirst() {
    Stream.of("a", "b", "c").forEach(id -> store.put("key", id, response(id)));
    store.get("key", "a");

    store.put("key", "d", response("d"));

    assertThat(Stream.of("a", "b", "c", "d").filter(id -> store.get("key", id).isPresent()))
        .containsExactly("a", "c", "d");
  }

  @Test
  void aTurnCostsOnlyWhatItAddsAndDeletingGivesAllBack() {
    store.put("key", "1", response("a", "b"));
    long before = store.heldBytes();

    store.put("key", "2", response("a", "b", "c"));

    assertThat(store.heldBytes() - before).isBetween(10_000L, 11_000L);
    assertThat(store.delete("key", "1") && store.delete("key", "2")).isTrue();
    assertThat(store.heldBytes()).isZero();
  }

  @Test
  void oneThatCannotFitPushesNoneOut() {
    store.put("key", "1", response("a"));
    store.put("key", "2", response("b", "c", "d", "e"));

    assertThat(store.get("key", "1")).isPresent();
    assertThat(store.get("key", "2")).isEmpty();
  }

  @Test
  void anotherKeyNeitherSeesNorDeletesAResponse() {
    store.put("key", "1", response("a"));

    assertThat(store.get("other", "1")).isEmpty();
    assertThat(store.delete("other", "1")).isFalse();
    assertThat(store.get("key", "1")).isPresent();
  }

  private static Response response(String... letters) {
    Json small = new Json(new StringNode(""));
    List<Json> input =
        Stream.of(letters)
            .map(letter -> new Json(new StringNode(letter.repeat(ITEM_BYTES))))
            .toList();
    return new Response(small, small, small, input, List.of());
  }
}
