package dev.baton.router.api;

import dev.baton.router.history.History;
import dev.baton.router.pool.Pools;
import dev.baton.router.request.Endpoint;
import dev.baton.router.timeline.Recording;
import dev.baton.router.timeline.Tallies;
import dev.baton.router.timeline.Timeline;
import dev.baton.router.timeline.Timelines;
import dev.baton.router.tracing.Traces;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;

/** Records each generation request, and passes its timeline to all that report on it. */
@Component
final class Recorder {
  /** The nodes use this name too, so that one setting turns on a line for each request. */
  private static final Logger log = LoggerFactory.getLogger("dev.baton.requests");

  private final Timelines timelines;
  private final Tallies tallies;
  private final History history;
  private final Traces traces;
  private final Pools pools;

  Recorder(Timelines timelines, Tallies tallies, History history, Traces traces, Pools pools) {
    this.pools = pools;
    this.timelines = timelines;
    this.tallies = tallies;
    this.history = history;
    this.traces = traces;
  }

  Recording begin(Endpoint endpoint, ServerWebExchange exchange) {
    Recording recording = new Recording(RequestIds.of(exchange), endpoint, tallies, history);
    if (pools.all().size() == 1) {
      recording.routedTo(pools.all().getFirst());
    }
    timelines.add(recording);
    return recording;
  }

  void end(Recording recording, ServerWebExchange exchange) {
    Timeline timeline = timelines.end(recording);
    traces.export(timeline, exchange.getRequest().getHeaders());
    log.atLevel(timeline.isServerError() ? Level.WARN : Level.DEBUG)
        .log(
            "{} ended with {} after {} ms, {} prompt and {} generated tokens",
            timeline.id(),
            timeline.status(),
            Math.round(timeline.durationMs()),
            timeline.promptTokens(),
            timeline.generatedTokens());
  }
}
