package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.ServedModel;
import java.util.Arrays;
import java.util.List;

/** An id of a few digits may spell hundreds of bytes, so a body's limit does not bound its text. */
final class SpelledIds {
  private SpelledIds() {}

  /** Refuses ids whose text no body could have held. */
  static void requireShort(ServedModel model, String param, List<int[]> ids) {
    long bytes =
        ids.stream()
            .flatMapToInt(Arrays::stream)
            .mapToLong(id -> model.vocabulary().bytes(id).length)
            .sum();
    int limit = model.parser().limits().maxBodyBytes();
    if (bytes > limit) {
      throw ApiException.invalid(
          param, "spells %d bytes of text, and the limit is %d".formatted(bytes, limit));
    }
  }
}
