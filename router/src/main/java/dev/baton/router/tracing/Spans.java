package dev.baton.router.tracing;

import dev.baton.router.request.Endpoint;
import dev.baton.router.timeline.Phase;
import dev.baton.router.timeline.Timeline;
import dev.baton.router.timeline.Timeline.Leg;
import dev.baton.router.timeline.Timeline.Outcome;
import dev.baton.router.timeline.Timeline.Period;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes an ended request as a span, with one in it for each attempt and in those for each phase.
 */
record Spans(Tracer tracer, Timeline request) {
  void write(Context caller) {
    String route = Endpoint.valueOf(request.endpoint().toUpperCase(Locale.ROOT)).path();
    Span root =
        span("POST " + route, caller, 0)
            .setSpanKind(SpanKind.SERVER)
            .setAttribute("http.request.method", "POST")
            .setAttribute("http.route", route)
            .setAttribute(
                "http.response.status_code", (long) Objects.requireNonNull(request.status()))
            .setAttribute("baton.request.id", request.id())
            .setAttribute("gen_ai.usage.input_tokens", request.promptTokens())
            .setAttribute("gen_ai.usage.output_tokens", request.generatedTokens())
            .setAttribute("baton.cached_tokens", request.cachedTokens())
            .startSpan();
    if (!root.isRecording()) {
      return;
    }
    put(root, "error.type", request.error());
    if (request.isServerError()) {
      root.setStatus(StatusCode.ERROR);
    }
    Context within = caller.with(root);
    if (request.tokenizedMs() != null) {
      span("tokenize", within, 0).startSpan().end(at(request.tokenizedMs()));
    }
    request.attempts().forEach(leg -> write(leg, within));
    root.end(at(request.durationMs()));
  }

  private void write(Leg leg, Context parent) {
    Span attempt =
        span("attempt", parent, leg.phases().getFirst().startMs())
            .setAttribute("baton.choice", leg.choice())
            .setAttribute("baton.tokens", leg.tokens())
            .setAttribute("baton.outcome", leg.outcome().toString())
            .startSpan();
    put(attempt, "error.type", leg.cause());
    if (leg.outcome() == Outcome.FAILED || leg.outcome() == Outcome.REFUSED) {
      attempt.setStatus(StatusCode.ERROR, Objects.requireNonNullElse(leg.problem(), ""));
    }
    for (Period phase : leg.phases()) {
      Span span = span(phase.name().toString(), parent.with(attempt), phase.startMs()).startSpan();
      describe(span, phase.name(), leg);
      span.end(at(phase.endMs()));
    }
    attempt.end(at(leg.phases().getLast().endMs()));
  }

  private static void describe(Span span, Phase phase, Leg leg) {
    switch (phase) {
      case ROUTER_QUEUE -> {}
      case NODE_QUEUE, DECODE -> put(span, "baton.node", leg.decode());
      case PREFILL -> put(span, "baton.node", leg.prefill() == null ? leg.decode() : leg.prefill());
      case TRANSFER -> {
        put(span, "baton.link.from", leg.prefill());
        put(span, "baton.link.to", leg.decode());
        put(span, "baton.link.path", leg.path());
        put(span, "baton.link.transport", leg.transport());
        span.setAttribute("baton.link.bytes", leg.transferBytes());
      }
    }
  }

  private static void put(Span span, String name, @Nullable String value) {
    if (value != null) {
      span.setAttribute(name, value);
    }
  }

  private SpanBuilder span(String name, Context parent, double startMs) {
    return tracer.spanBuilder(name).setParent(parent).setStartTimestamp(at(startMs));
  }

  private Instant at(double millis) {
    return request.startedAt().plusNanos(Math.round(millis * 1e6));
  }
}
