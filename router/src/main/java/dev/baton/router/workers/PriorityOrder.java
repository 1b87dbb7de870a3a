package dev.baton.router.workers;

import dev.baton.router.splice.Members;
import tools.jackson.databind.JsonNode;

/** What a worker makes of {@code priority}. To a client the lowest always goes first, from 0. */
public enum PriorityOrder {
  /** vLLM's meaning is the client's. */
  AS_SENT,
  /** SGLang without priority scheduling, which may refuse a request that has one. */
  UNUSED,
  /** SGLang with {@code --schedule-low-priority-values-first}. */
  LOWEST_FIRST,
  /** SGLang with priority scheduling and without that flag. */
  HIGHEST_FIRST;

  public static final String FIELD = "priority";

  /** From an SGLang worker's {@code /server_info}. */
  static PriorityOrder of(JsonNode flags) {
    if (!flags.path("enable_priority_scheduling").asBoolean(false)) {
      return UNUSED;
    }
    return flags.path("schedule_low_priority_values_first").asBoolean(false)
        ? LOWEST_FIRST
        : HIGHEST_FIRST;
  }

  /** Even a 0 is written out, since SGLang puts a request without a priority behind all others. */
  public Members apply(Members body, int priority) {
    return switch (this) {
      case AS_SENT -> body;
      case UNUSED -> body.has(FIELD) ? body.without(FIELD::equals) : body;
      case LOWEST_FIRST -> body.with(FIELD, Long.toString(priority));
      case HIGHEST_FIRST -> body.with(FIELD, Long.toString(-(long) priority));
    };
  }
}
