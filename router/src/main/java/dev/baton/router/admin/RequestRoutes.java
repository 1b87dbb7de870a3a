package dev.baton.router.admin;

import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import dev.baton.router.timeline.Timelines;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Shows the timelines of this router's recent requests. */
@RestController
final class RequestRoutes {
  private final Timelines timelines;

  RequestRoutes(Timelines timelines) {
    this.timelines = timelines;
  }

  @GetMapping("/admin/requests")
  Mono<Void> latest(
      @RequestParam(defaultValue = "100") String limit,
      @RequestParam(defaultValue = "") String id,
      @RequestParam(required = false) @Nullable String pool,
      ServerHttpResponse response) {
    int count = limit.matches("\\d{1,9}") ? Integer.parseInt(limit) : 0;
    if (count < 1 || count > Timelines.MAX_ENDED) {
      throw ApiException.invalid("limit", "must be from 1 to " + Timelines.MAX_ENDED);
    }
    return Replies.json(response, Map.of("requests", timelines.latest(count, id, pool)));
  }

  @GetMapping("/admin/requests/{id}")
  Mono<Void> find(@PathVariable String id, ServerHttpResponse response) {
    return Replies.json(response, timelines.find(id).orElseThrow(() -> unknown(id)));
  }

  private static ApiException unknown(String id) {
    String message =
        "No request has the x-request-id or answer's id '%s'. A router keeps only its own last %d."
            .formatted(ApiException.excerpt(id), Timelines.MAX_ENDED);
    return new ApiException(HttpStatus.NOT_FOUND, "request_not_found", null, message);
  }
}
