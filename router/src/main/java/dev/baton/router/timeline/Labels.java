package dev.baton.router.timeline;

import org.jspecify.annotations.Nullable;

/** What a request is found by, as its {@link Timeline} has it. */
record Labels(String id, String key, @Nullable String answerId, @Nullable String pool) {
  boolean isNamed(String name) {
    return name.equals(id) || name.equals(key) || name.equals(answerId);
  }

  boolean hasIdStarting(String start) {
    return id.startsWith(start) || (answerId != null && answerId.startsWith(start));
  }

  /** A request that was refused before its model was known may have been meant for any pool. */
  boolean mayBeIn(String name) {
    return pool == null || pool.equals(name);
  }
}
