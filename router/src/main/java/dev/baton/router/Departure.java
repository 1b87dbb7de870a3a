package dev.baton.router;

import dev.baton.router.error.ApiException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * How a router stops: it refuses new requests, {@code /health} among them, and finishes those that
 * it has. Its port stays open meanwhile, so that operators can still watch and drain nodes.
 */
@Component
public final class Departure implements WebFilter {
  private static final Logger log = LoggerFactory.getLogger(Departure.class);

  private final Duration deadline;
  private final Sinks.Empty<Void> overdue = Sinks.empty();
  private final boolean supervised;
  private int open;
  private boolean cut;
  private boolean leaving;

  /** A supervisor closes the router's input to end the wait early. */
  Departure(RouterProperties settings, @Value("${baton.supervised:false}") boolean supervised) {
    this.supervised = supervised;
    this.deadline = settings.shutdownTimeout();
  }

  /** Fails when the time to finish is up, with the error that ends each remaining answer. */
  public Mono<Void> overdue() {
    return overdue.asMono();
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    String path = exchange.getRequest().getPath().value();
    if (path.equals("/metrics") || path.equals("/live") || path.startsWith("/admin/")) {
      return chain.filter(exchange);
    }
    if (enter()) {
      return chain.filter(exchange).doFinally(_ -> exit());
    }
    // A balancer that picks a router for each connection then picks another for the retry.
    exchange.getResponse().getHeaders().set(HttpHeaders.CONNECTION, "close");
    return Mono.error(ApiException.unavailable("this router is stopping"));
  }

  /** Spring stops nothing until this returns, not even the meters, which close on this event. */
  @Order(0)
  @EventListener(ContextClosedEvent.class)
  void leave() throws InterruptedException {
    if (supervised) {
      Thread.ofPlatform().name("supervisor").daemon().start(this::cutAtEndOfInput);
    }
    if (!awaitEmpty()) {
      log.warn("the time to stop has come, so the remaining requests end in an error");
      overdue.tryEmitError(ApiException.unavailable("this router has stopped")).orThrow();
    }
  }

  private synchronized boolean awaitEmpty() throws InterruptedException {
    leaving = true;
    if (open > 0) {
      log.info("stopping once {} request(s) have ended, or in {} s", open, deadline.toSeconds());
    }
    long end = System.nanoTime() + deadline.toNanos();
    while (open > 0 && !cut && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return open == 0;
  }

  private void cutAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      log.warn("the supervisor's pipe has failed: {}", e.toString());
    }
    synchronized (this) {
      cut = true;
      notifyAll();
    }
  }

  private synchronized boolean enter() {
    if (!leaving) {
      open++;
    }
    return !leaving;
  }

  private synchronized void exit() {
    open--;
    notifyAll();
  }
}
