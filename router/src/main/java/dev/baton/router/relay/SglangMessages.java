package dev.baton.router.relay;

import dev.baton.router.error.ApiException;
import dev.baton.router.splice.Members;
import dev.baton.router.workers.PriorityOrder;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;

/**
 * SGLang's Messages API has no fields for a hand-off or a priority. It takes them from headers, if
 * a variable allows that.
 */
final class SglangMessages {
  private static final List<String> FIELDS =
      List.of("bootstrap_host", "bootstrap_port", "bootstrap_room", PriorityOrder.FIELD);

  private SglangMessages() {}

  static HttpHeaders withOverrides(HttpHeaders headers, Members body) {
    HttpHeaders all = headers.copy();
    for (String field : FIELDS) {
      if (body.has(field)) {
        all.set("x-override-" + field.replace('_', '-'), body.value(field).asString());
      }
    }
    return all;
  }

  /** A worker that ignores the headers complains of a missing room, which no client can mend. */
  static ApiException explain(ApiException refusal) {
    return refusal.body().at("/error/message").asString("").contains("bootstrap")
        ? ApiException.badRequest(
            "unsupported_route",
            null,
            "SGLang disaggregates /v1/messages only if its workers are started with SGLANG_ENABLE_REQUEST_HEADER_OVERRIDES=1.")
        : refusal;
  }
}
