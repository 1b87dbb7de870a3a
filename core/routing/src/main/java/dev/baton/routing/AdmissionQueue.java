package dev.baton.routing;

import static java.util.stream.Collectors.toSet;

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

/** Gives each waiting request an attempt or a refusal. The router's lock guards it. */
final class AdmissionQueue {
  /** How long a resumed stream may wait for room, unless a setting allows more. */
  static final Duration RESUME_WAIT = Duration.ofMinutes(2);

  private static final int MAX_RETRY_AFTER_SECONDS = 30;

  private final Monitor monitor;
  private final Placer placer;
  private final RoutingSettings settings;
  private final BooleanSupplier nodesAreJoining;
  private final Duration resumeWait;
  private final WaitingLine<QueueEntry> line;
  private final Set<Attempt> open = new LinkedHashSet<>();
  private long rounds;

  AdmissionQueue(
      Monitor monitor, Placer placer, RoutingSettings settings, BooleanSupplier nodesAreJoining) {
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

  /** A request with parked KV does not queue: its room has been kept for it. */
  void enter(QueueEntry entry, boolean turnedAway) {
    Optional<Refusal> refusal = entry.routed.ledger().refusal();
    Optional<Worker> lender = entry.routed.parkedOn();
    if (refusal.isPresent()) {
      monitor.completeLater(entry.decision, refusal.get());
    } else if (turnedAway && isOverdue(entry)) {
      refuseAsBusy(entry, "no node has room");
    } else if (lender.isPresent()) {
      grant(entry, placer.resume(entry.demand, lender.get(), monitor.now()));
    } else {
      line.add(entry.place, entry);
    }
    serve();
    for (Optional<QueueEntry> last = line.excess(); last.isPresent(); last = line.excess()) {
      refuseAsBusy(last.get(), "no node has room, and the queue is full");
    }
  }

  void leave(QueueEntry entry) {
    line.remove(entry.place);
  }

  void ended(Attempt attempt, boolean served) {
    if (open.remove(attempt)) {
      line.ended(attempt.routed().origin(), served, monitor.now());
    }
  }

  /** Nothing overtakes a request that lacks only room, or a long prompt would never find any. */
  void serve() {
    long round = ++rounds;
    Predicate<QueueEntry> untried = entry -> !entry.foundOutageIn(round);
    Optional<QueueEntry> next = line.first(untried);
    while (next.isPresent()) {
      QueueEntry entry = next.get();
      // Waiting for the gap limit's sake must not get this request, or another, refused.
      Duration heldFor =
          isOverdue(entry) || line.isOverfull()
              ? null
              : Duration.ofNanos(monitor.now() - entry.sinceNanos);
      switch (placer.place(entry.demand, entry.routed.site(), heldFor, monitor.now())) {
        case Booking booking -> grant(entry, booking);
        case Placement.Unavailable obstacle -> outage(entry, obstacle);
        case Placement.Busy _ -> {
          return;
        }
      }
      next = line.after(entry.place, untried);
    }
  }

  /** Those that are overdue are noted first, so that each has had its last chance. */
  void serveAndExpire() {
    Set<QueueEntry> overdue = line.all().stream().filter(this::isOverdue).collect(toSet());
    serve();
    line.all().stream()
        .filter(overdue::contains)
        .forEach(entry -> refuseAsBusy(entry, "no node had room in time"));
  }

  /** A choice that waits for its own request's others to end is not kept waiting by anyone. */
  private boolean isOverdue(QueueEntry entry) {
    long now = monitor.now();
    long idle = now - line.lastServedNanos(entry.place.origin(), now).orElse(entry.sinceNanos);
    Duration waited = Duration.ofNanos(Math.min(idle, now - entry.sinceNanos));
    return waited.compareTo(hasBegun(entry) ? resumeWait : settings.queueWait()) >= 0;
  }

  private boolean hasBegun(QueueEntry entry) {
    return entry.place.resumed()
        || line.lastServedNanos(entry.place.origin(), monitor.now()).isPresent();
  }

  private void grant(QueueEntry entry, Booking booking) {
    line.started(entry.place);
    Attempt attempt = entry.routed.begin(booking);
    open.add(attempt);
    monitor.completeLater(entry.decision, attempt);
  }

  /**
   * A stream waits for a node to return. A new request can go elsewhere at no loss, so it waits
   * only for what is about to happen.
   */
  private void outage(QueueEntry entry, Placement.Unavailable obstacle) {
    boolean waits =
        hasBegun(entry)
            || ((obstacle.shortLived() || nodesAreJoining.getAsBoolean()) && !isOverdue(entry));
    if (!waits || entry.outage(rounds, monitor.now()).compareTo(settings.outageWait()) >= 0) {
      refuse(entry, Refusal.of(Refusal.Kind.UNAVAILABLE, withHistory(entry, obstacle.reason())));
    }
  }

  /** The wait of the request at the head of the queue is the best guess at the next one's. */
  private void refuseAsBusy(QueueEntry entry, String reason) {
    long waited = monitor.now() - line.first(_ -> true).orElse(entry).sinceNanos;
    long seconds = Math.clamp(Duration.ofNanos(waited).toSeconds(), 1, MAX_RETRY_AFTER_SECONDS);
    refuse(
        entry,
        new Refusal(Refusal.Kind.BUSY, withHistory(entry, reason), Duration.ofSeconds(seconds)));
  }

  private void refuse(QueueEntry entry, Refusal refusal) {
    leave(entry);
    monitor.completeLater(entry.decision, refusal);
  }

  private static String withHistory(QueueEntry entry, String reason) {
    Optional<Failed> last = entry.routed.ledger().lastFailure();
    return reason + last.map(failure -> " (last failure: " + failure.message() + ")").orElse("");
  }
}
