package dev.baton.routing;

import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.routing.admission.WaitingLine;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Booking;
import dev.baton.routing.placement.Placement;
import dev.baton.routing.placement.Placer;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Gives each waiting course its turn: an attempt, or a refusal. The router's lock guards it. */
final class Desk {
  /** How long a resumed stream may wait for room, unless a setting allows more. */
  static final Duration RESUME_WAIT = Duration.ofMinutes(2);

  private static final int MAX_RETRY_AFTER_SECONDS = 30;

  private final Monitor monitor;
  private final Placer placer;
  private final RoutingSettings settings;
  private final BooleanSupplier nodesAreJoining;
  private final Duration resumeWait;
  private final WaitingLine<Wait> line;
  private final Set<Attempt> open = new LinkedHashSet<>();
  private long rounds;

  Desk(Monitor monitor, Placer placer, RoutingSettings settings, BooleanSupplier nodesAreJoining) {
    this.monitor = monitor;
    this.placer = placer;
    this.settings = settings;
    this.nodesAreJoining = nodesAreJoining;
    this.resumeWait =
        Collections.max(List.of(RESUME_WAIT, settings.queueWait(), settings.outageWait()));
    this.line = new WaitingLine<>(settings.maxQueued());
  }

  Monitor monitor() {
    return monitor;
  }

  RoutingSettings settings() {
    return settings;
  }

  Collection<Attempt> open() {
    return open;
  }

  int queued() {
    return line.size();
  }

  /** A course with parked KV does not queue: its room has been kept for it. */
  void enter(Wait wait, boolean turnedAway) {
    Optional<Refusal> refusal = wait.course.ledger().refusal();
    Optional<Worker> lender = wait.course.parkedOn();
    if (refusal.isPresent()) {
      monitor.completeLater(wait.turn, refusal.get());
    } else if (turnedAway && isOverdue(wait)) {
      refuseAsBusy(wait, "no node has room");
    } else if (lender.isPresent()) {
      grant(wait, placer.resume(wait.demand, lender.get(), monitor.now()));
    } else {
      line.add(wait.place, wait);
    }
    serve();
    for (Optional<Wait> last = line.excess(); last.isPresent(); last = line.excess()) {
      refuseAsBusy(last.get(), "no node has room, and the queue is full");
    }
  }

  void leave(Wait wait) {
    line.remove(wait.place);
  }

  void ended(Attempt attempt, boolean served) {
    if (open.remove(attempt)) {
      line.ended(attempt.course().origin(), served, monitor.now());
    }
  }

  /** Nothing overtakes a request that lacks only room, or a long prompt would never find any. */
  void serve() {
    long round = ++rounds;
    Predicate<Wait> untried = wait -> !wait.foundOutageIn(round);
    Optional<Wait> next = line.first(untried);
    while (next.isPresent()) {
      Wait wait = next.get();
      switch (placer.place(wait.demand, wait.course.site(), monitor.now())) {
        case Booking booking -> grant(wait, booking);
        case Placement.Unavailable obstacle -> outage(wait, obstacle);
        case Placement.Busy _ -> {
          return;
        }
      }
      next = line.after(wait.place, untried);
    }
  }

  void expire() {
    line.all().stream()
        .filter(this::isOverdue)
        .forEach(wait -> refuseAsBusy(wait, "no node had room in time"));
  }

  /** A choice that waits for its own request's others to end is not kept waiting by anyone. */
  private boolean isOverdue(Wait wait) {
    long now = monitor.now();
    long idle = now - line.lastServedNanos(wait.place.origin(), now).orElse(wait.sinceNanos);
    Duration waited = Duration.ofNanos(Math.min(idle, now - wait.sinceNanos));
    return waited.compareTo(hasBegun(wait) ? resumeWait : settings.queueWait()) >= 0;
  }

  private boolean hasBegun(Wait wait) {
    return wait.place.resumed()
        || line.lastServedNanos(wait.place.origin(), monitor.now()).isPresent();
  }

  private void grant(Wait wait, Booking booking) {
    line.started(wait.place);
    Attempt attempt = wait.course.begin(booking);
    open.add(attempt);
    monitor.completeLater(wait.turn, attempt);
  }

  /**
   * A stream waits for a node to return. A new request can go elsewhere at no loss, so it waits
   * only for what is about to happen.
   */
  private void outage(Wait wait, Placement.Unavailable obstacle) {
    boolean waits =
        hasBegun(wait)
            || ((obstacle.shortLived() || nodesAreJoining.getAsBoolean()) && !isOverdue(wait));
    if (!waits || wait.outage(rounds, monitor.now()).compareTo(settings.outageWait()) >= 0) {
      refuse(wait, Refusal.of(Refusal.Kind.UNAVAILABLE, withHistory(wait, obstacle.reason())));
    }
  }

  /** The wait of the request at the head of the queue is the best guess at the next one's. */
  private void refuseAsBusy(Wait wait, String reason) {
    long waited = monitor.now() - line.first(_ -> true).orElse(wait).sinceNanos;
    long seconds = Math.clamp(Duration.ofNanos(waited).toSeconds(), 1, MAX_RETRY_AFTER_SECONDS);
    refuse(
        wait,
        new Refusal(Refusal.Kind.BUSY, withHistory(wait, reason), Duration.ofSeconds(seconds)));
  }

  private void refuse(Wait wait, Refusal refusal) {
    leave(wait);
    monitor.completeLater(wait.turn, refusal);
  }

  private static String withHistory(Wait wait, String reason) {
    Optional<Failed> last = wait.course.ledger().lastFailure();
    return reason + last.map(failure -> " (last failure: " + failure.message() + ")").orElse("");
  }
}
