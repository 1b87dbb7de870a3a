package dev.baton.router.relay;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.router.answer.StreamEvent;
import dev.baton.router.answer.Usage;
import dev.baton.router.api.ErrorReplies;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.router.timeline.ChoiceRecording;
import dev.baton.router.timeline.Phase;
import dev.baton.router.wire.WorkerError;
import dev.baton.router.wire.WorkerEvent;
import dev.baton.routing.Attempt;
import dev.baton.routing.AttemptLoop;
import dev.baton.routing.Refusal;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.failover.Verdict;
import io.netty.buffer.ByteBuf;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an {@link AttemptLoop} over foreign workers, and passes on the answer that begins. */
final class Relay implements Source, AttemptLoop.Transport, AttemptLoop.Listener {
  private static final Logger log = LoggerFactory.getLogger(Relay.class);

  private final Order order;
  private final Members body;
  private final Outlet outlet;
  private final ChoiceRecording record;
  private final AttemptLoop loop;
  private final Tail tail = new Tail();
  private @Nullable Leg leg;
  private @Nullable ApiException workersRefusal;
  private boolean begun;
  private boolean toldByWorker;
  private boolean closed;

  /** The body's bytes must last until it is closed or its answer begins. */
  Relay(Order order, int choice, Members body, Outlet outlet) {
    this.order = order;
    this.body = body;
    this.outlet = outlet;
    URI pinnedTo =
        order.endpoint() == Endpoint.RESPONSES ? ResponseIds.continuedOn(order.pool(), body) : null;
    this.record = order.recording().choice(choice);
    PromptGuess prompt = PromptGuess.of(order.endpoint(), body);
    RoutedRequest request =
        order
            .pool()
            .routing()
            .openRelayed(prompt.hashes(), prompt.tokens(), pinnedTo, order.origin());
    this.loop = new AttemptLoop(request, order::onLoop, this, this);
  }

  @Override
  public void start() {
    loop.start();
  }

  @Override
  public void pause(boolean on) {
    if (!on) {
      record.waitedForClient();
    }
    if (leg != null) {
      leg.attempt.pause(on);
      leg.handoff.pause(on);
    }
  }

  @Override
  public void abort(ApiException error) {
    if (!closed) {
      StreamEvent last =
          toldByWorker ? null : ErrorEvents.of(order.endpoint(), error, tail.events());
      close();
      outlet.fail(error, last);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      record.close();
      tail.close();
      loop.close();
    }
  }

  @Override
  public Runnable send(Attempt attempt, Consumer<GenerationEvent> events) {
    try {
      Leg sent = new Leg(attempt, events);
      leg = sent;
      return () -> {
        leg = null;
        sent.handoff.close();
      };
    } catch (RuntimeException | OutOfMemoryError e) { // of direct memory; a future would swallow it
      order.loop().execute(() -> abort(ErrorReplies.translate(e, order.recording().id())));
      return () -> {};
    }
  }

  @Override
  public void wake(Node node) {
    order.pool().watch().wake(node.url());
  }

  @Override
  public void placed(Attempt attempt) {
    record.placed(attempt);
    record.reached(Phase.PREFILL);
  }

  @Override
  public void judged(Attempt attempt, GenerationEvent event, Verdict verdict) {
    if (verdict instanceof Verdict.Broken(Failed failure)) {
      record.failed(failure, !begun && failure.cause() != Failure.INVALID);
      if (failure.cause().isFault()) {
        log.warn(
            "{} failed on {}: {}",
            order.recording().id(),
            attempt.nodes().decode().id(),
            failure.message());
      }
    }
  }

  @Override
  public void refused(Refusal refusal) {
    record.refused(refusal);
    if (workersRefusal == null) {
      abort(Dispatcher.explain(refusal));
    } else {
      abort(order.isSglangMessages() ? SglangMessages.explain(workersRefusal) : workersRefusal);
    }
  }

  /** One attempt's hand-off, and what its reports mean. */
  private final class Leg implements Handoff.Listener {
    private final Attempt attempt;
    private final Consumer<GenerationEvent> events;
    private final Handoff handoff;

    Leg(Attempt attempt, Consumer<GenerationEvent> events) {
      this.attempt = attempt;
      this.events = events;
      this.handoff = Handoff.start(order, attempt.nodes(), body, this);
    }

    @Override
    public void computed() {
      attempt.prefilled();
      record.reached(Phase.TRANSFER);
    }

    @Override
    public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
      if (!attempt.relay()) {
        bytes.release();
        return;
      }
      boolean isFirst = !begun;
      begun = true;
      Usage whole = Usage.NONE;
      if (isStream) {
        tail.add(bytes);
      } else {
        Optional<Members> answer = WorkerEvent.objectIn(bytes);
        answer.ifPresent(this::noteEnding);
        whole = answer.flatMap(WorkerUsage::in).orElse(whole);
      }
      outlet.write(bytes, attempt.nodes(), isStream);
      if (closed) {
        return;
      }
      if (isFirst) {
        record.reached(Phase.DECODE);
      }
      if (isStream) {
        record.relayed();
      }
      if (isLast && isStream) {
        endStream();
      } else if (isLast) {
        finish(whole);
      }
    }

    private void endStream() {
      List<WorkerEvent> last = tail.events();
      EnumSet<WorkerEvent.Kind> kinds = EnumSet.noneOf(WorkerEvent.Kind.class);
      last.forEach(event -> kinds.add(event.kind()));
      toldByWorker = kinds.contains(WorkerEvent.Kind.ERROR);
      if (toldByWorker) {
        events.accept(new Failed(Failure.NODE, "the decode worker ended its stream with an error"));
      } else if (kinds.contains(WorkerEvent.Kind.END)) {
        last.forEach(event -> event.json().ifPresent(this::noteEnding));
        finish(tail.usage(last));
      } else {
        failed(WorkerError.broke("its stream ended early"));
      }
    }

    private void noteEnding(Members json) {
      if (AnswerMarks.isCutOff(json)) {
        order.recording().cutOff();
      }
    }

    private void finish(Usage usage) {
      record.finished(usage.completion());
      close();
      outlet.end(usage);
    }

    @Override
    public void failed(WorkerError error) {
      report("decode", error, error.isBusy() ? Failure.BUSY : Failure.NODE);
    }

    /** It no longer matters once the decode worker is answering. */
    @Override
    public void prefillFailed(WorkerError error) {
      if (!begun) {
        report("prefill", error, error.isBusy() ? Failure.PREFILL_BUSY : Failure.HANDOFF);
      }
    }

    private void report(String role, WorkerError error, Failure cause) {
      workersRefusal = error.refusal();
      events.accept(
          new Failed(
              workersRefusal != null ? Failure.INVALID : cause,
              "the %s worker failed: %s".formatted(role, error.reason())));
    }
  }
}
