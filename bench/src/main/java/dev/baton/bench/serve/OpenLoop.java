package dev.baton.bench.serve;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Request;
import dev.baton.bench.load.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** One run: sends each request when it is due, whatever has become of those before it. */
final class OpenLoop {
  /** How often timeouts and misses are looked for. */
  private static final Duration TICK = Duration.ofMillis(250);

  private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(10);

  private final Target target;
  private final Load load;
  private final Limits limits;
  private final Consumer<String> progress;
  private final List<Exchange.Ended> ended = new ArrayList<>();
  private final long startNanos = System.nanoTime();
  private List<Exchange> open = new ArrayList<>();
  private Duration nextTick = Duration.ZERO;
  private Duration nextProgress = PROGRESS_PERIOD;
  private int missed;
  private boolean lost;

  OpenLoop(Target target, Load load, Limits limits, Consumer<String> progress) {
    this.target = target;
    this.load = load;
    this.limits = limits;
    this.progress = progress;
  }

  /**
   * Returns when all that it sent have ended, so the next run finds the server idle.
   *
   * @param stopEarly whether to send no more once too many have missed for the run to pass
   */
  List<Exchange.Ended> run(boolean stopEarly) throws InterruptedException {
    long salt = Target.freshSalt();
    for (Request request : load.requests()) {
      // The first body is written in this lead, and each other while the one before is on its way.
      Duration due = TICK.plus(request.at());
      Exchange next = target.prepare(request, salt, startNanos + due.toNanos());
      while (elapsed().compareTo(due) < 0 && !(stopEarly && lost)) {
        Thread.sleep(Collections.min(List.of(due, nextTick)).minus(elapsed()));
        tick();
      }
      if (stopEarly && lost) {
        break;
      }
      open.add(next.start());
    }
    while (!open.isEmpty()) {
      if (open.getFirst().await(TICK, target.timeout()).isPresent()) {
        nextTick = Duration.ZERO;
      }
      tick();
    }
    return ended;
  }

  private void tick() throws InterruptedException {
    Duration now = elapsed();
    if (now.compareTo(nextTick) < 0) {
      return;
    }
    nextTick = now.plus(TICK);
    collect();
    long overdue =
        open.stream().filter(exchange -> exchange.silentPast(limits.ttftMillis())).count();
    int total = load.requests().size();
    lost = 100 * (total - missed - overdue) < (long) Summary.TARGET_PERCENT * total;
    if (now.compareTo(nextProgress) >= 0) {
      nextProgress = now.plus(PROGRESS_PERIOD);
      progress.accept(
          "  %d s: %d of %d ended, %d in flight, %d missed"
              .formatted(now.toSeconds(), ended.size(), total, open.size(), missed + overdue));
    }
  }

  private void collect() throws InterruptedException {
    List<Exchange> still = new ArrayList<>();
    for (Exchange exchange : open) {
      exchange
          .await(Duration.ZERO, target.timeout())
          .ifPresentOrElse(this::record, () -> still.add(exchange));
    }
    open = still;
  }

  private void record(Exchange.Ended end) {
    ended.add(end);
    missed += limits.metBy(end.result()) ? 0 : 1;
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
