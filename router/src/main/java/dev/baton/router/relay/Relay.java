package dev.baton.router.relay;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.router.answer.Usage;
import dev.baton.router.api.ErrorReplies;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.error.ApiException;
import dev.baton.router.splice.Members;
import dev.baton.router.timeline.ChoiceRecording;
import dev.baton.router.timeline.Phase;
import dev.baton.router.wire.WorkerError;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;
import dev.baton.routing.RelayedAttempt;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.RoutingDecision;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each attempt that routing decides on, until one's answer has begun, and passes that on. */
final class Relay implements Source, Handoff.Listener {
  private static final Logger log = LoggerFactory.getLogger(Relay.class);

  /**
   * For the next word of a worker that still answers polls. An answer that is not streamed must fit
   * in it.
   */
  private static final Duration PART_DEADLINE = Duration.ofMinutes(30);

  private static final Failed OVERDUE =
      new Failed(
          Failure.NODE,
          "the decode worker has sent nothing for %d minutes".formatted(PART_DEADLINE.toMinutes()));

  private record Current(RelayedAttempt progress, Assignment nodes, Handoff handoff) {}

  private final Order order;
  private final Members body;
  private final Outlet outlet;
  private final ChoiceRecording record;
  private final RoutedRequest routed;
  private final Tail tail = new Tail();
  private @Nullable Current current;
  private @Nullable ScheduledFuture<?> deadline;
  private long parts;
  private boolean paused;
  private boolean closed;

  /** The body's bytes must last until it is closed or its answer begins. */
  Relay(Order order, int choice, Members body, Outlet outlet) {
    this.order = order;
    this.body = body;
    this.outlet = outlet;
    this.record = order.recording().choice(choice);
    PromptGuess prompt = PromptGuess.of(order.endpoint(), body);
    this.routed =
        order.pool().routing().openRelayed(prompt.hashes(), prompt.tokens(), order.origin());
  }

  @Override
  public void start() {
    var _ = routed.next().thenAccept(decision -> order.onLoop(() -> take(decision)));
  }

  @Override
  public void pause(boolean on) {
    paused = on;
    if (current != null) {
      current.handoff().pause(on);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      endAttempt();
      record.close();
      routed.close();
    }
  }

  private void take(RoutingDecision decision) {
    if (closed) {
      return;
    }
    switch (decision) {
      case Attempt attempt -> begin(attempt);
      case Refusal refusal -> {
        record.refused(refusal);
        fail(Dispatcher.explain(refusal), false);
      }
    }
  }

  private void begin(Attempt attempt) {
    record.placed(attempt);
    record.reached(Phase.PREFILL);
    Handoff handoff;
    try {
      handoff = Handoff.start(order, attempt.nodes(), body, this);
    } catch (RuntimeException | OutOfMemoryError e) { // of direct memory; a future would swallow it
      fail(ErrorReplies.translate(e, order.recording().id()), false);
      return;
    }
    Current begun = new Current(new RelayedAttempt(attempt), attempt.nodes(), handoff);
    current = begun;
    failIfSilent(PART_DEADLINE, OVERDUE);
    var _ = attempt.lost().thenAccept(failure -> order.loop().execute(() -> lost(begun, failure)));
  }

  /**
   * A worker that is stopping refuses connections and finishes its streams, so one that still flows
   * is kept.
   */
  private void lost(Current attempt, Failed failure) {
    if (!attempt.equals(current)) {
      return;
    }
    if (parts == 0) {
      fail(failure, null);
    } else {
      failIfSilent(Cluster.SILENCE_LIMIT, failure);
    }
  }

  /**
   * Looks at each such interval, in place of any earlier one, so that no part has to reset a timer.
   */
  private void failIfSilent(Duration interval, Failed failure) {
    cancelDeadline();
    long partsBefore = parts;
    deadline =
        order.after(
            interval,
            () -> {
              if (parts == partsBefore && !paused) {
                fail(failure, null);
              } else {
                failIfSilent(interval, failure);
              }
            });
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  @Override
  public void computed() {
    Objects.requireNonNull(current).progress().computed();
    record.reached(Phase.TRANSFER);
  }

  @Override
  public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
    Current attempt = Objects.requireNonNull(current);
    boolean isFirst = parts++ == 0;
    tail.add(bytes);
    outlet.write(bytes, attempt.nodes(), isStream);
    if (closed) {
      return;
    }
    if (isFirst) {
      attempt.progress().answering();
      record.reached(Phase.DECODE);
    }
    attempt.progress().heard();
    record.relayed();
    if (isLast) {
      finish(isStream);
    }
  }

  private void finish(boolean isStream) {
    String ending = tail.text();
    if (isStream && Tail.hasError(ending)) {
      Failed failure = new Failed(Failure.NODE, "the decode worker ended its stream with an error");
      blame(failure);
      fail(ApiException.unavailable(failure.message()), true);
    } else if (isStream && !Tail.isDone(ending)) {
      failed(WorkerError.broke("its stream ended early"));
    } else {
      Usage usage = Tail.usage(ending);
      record.finished(usage.completion());
      close();
      outlet.end(usage);
    }
  }

  @Override
  public void failed(WorkerError error) {
    fail(failure("decode", error, Failure.BUSY, Failure.NODE), error.refusal());
  }

  /** It no longer matters once the decode worker is answering. */
  @Override
  public void prefillFailed(WorkerError error) {
    if (parts == 0) {
      fail(failure("prefill", error, Failure.PREFILL_BUSY, Failure.HANDOFF), error.refusal());
    }
  }

  private static Failed failure(String role, WorkerError error, Failure busy, Failure fault) {
    Failure cause = error.refusal() != null ? Failure.INVALID : error.isBusy() ? busy : fault;
    return new Failed(cause, "the %s worker failed: %s".formatted(role, error.reason()));
  }

  private void fail(Failed failure, @Nullable ApiException refusal) {
    blame(failure);
    if (refusal != null) {
      fail(refusal, false);
    } else if (parts > 0) {
      fail(ApiException.unavailable(failure.message()), false);
    } else {
      start();
    }
  }

  private void blame(Failed failure) {
    Current attempt = Objects.requireNonNull(current);
    endAttempt();
    record.failed(failure, parts == 0 && failure.cause() != Failure.INVALID);
    attempt.progress().failed(failure);
    if (failure.cause().isFault()) {
      log.warn(
          "{} failed on {}: {}",
          order.recording().id(),
          attempt.nodes().decode().id(),
          failure.message());
      order.pool().watch().wakeAfterFault(attempt.nodes());
    }
  }

  private void fail(ApiException error, boolean told) {
    close();
    outlet.fail(error, told);
  }

  private void endAttempt() {
    Current attempt = current;
    current = null;
    cancelDeadline();
    if (attempt != null) {
      attempt.handoff().close();
    }
  }
}
