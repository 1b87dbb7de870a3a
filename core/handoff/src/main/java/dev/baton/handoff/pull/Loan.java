package dev.baton.handoff.pull;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.transfer.Link;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The borrower's side of one lease: order the prompt, read each block as it is lent, keep the lease
 * alive, and commit after the last read.
 */
final class Loan {
  interface Listener {
    /** What the lender says for the router. After an event that is the last, the loan is over. */
    void relay(GenerationEvent event);

    /** The lender has computed the prompt. If the token ends the answer, the loan is over. */
    void prefilled(GenerationEvent.Token firstToken);

    /** The reserved blocks hold the whole prompt's KV, and the lender has vouched for it. */
    void committed(int firstToken, Duration tail);
  }

  private enum State {
    READING,
    COMMITTING,
    OVER
  }

  private final PullContext context;
  private final Peer lender;
  private final Link link;
  private final Destination destination;
  private final Listener listener;
  private State state = State.READING;
  private Cancellable stream = () -> {};
  private LendEvent.@Nullable Granted grant;
  private GenerationEvent.@Nullable Token firstToken;
  private boolean started;
  private int readsInFlight;
  private long bytesRead;
  private long firstReadNanos;
  private long firstTokenNanos;
  private Instant lastWord;
  private Instant lastRead;
  private Instant nextRenewal = Instant.MAX;
  private Instant reasonDeadline = Instant.MAX;

  Loan(PullContext context, Peer lender, Link link, Destination destination, Listener listener) {
    this.context = context;
    this.lender = lender;
    this.link = link;
    this.listener = listener;
    this.destination = destination;
    lastWord = context.clock().instant();
    lastRead = lastWord;
  }

  void order(LendOrder order) {
    Outlet<LendEvent> events =
        new Outlet<>() {
          @Override
          public void send(LendEvent event) {
            context.mailbox().execute(() -> onEvent(event));
          }

          @Override
          public void close() {
            context.mailbox().execute(() -> failWhile(State.READING, "its stream was cut"));
          }
        };
    stream = context.lenders().lend(lender, order, events);
    link.prepare(RangeList.of(destination.whole()));
  }

  /** Gives the lease up. Reads that have been posted go on. */
  void abandon() {
    if (state != State.OVER) {
      state = State.OVER;
      stream.cancel();
    }
  }

  /** Whether the lender has said that it computes the prompt. */
  boolean hasStarted() {
    return started;
  }

  boolean isReading() {
    return readsInFlight > 0;
  }

  /** The only way to end a read that hangs. It fails the link's other reads too. */
  void closeLink() {
    link.close();
  }

  /** A link's end wakes the thread, so it fails a loan at once, even with no read in flight. */
  void checkDeadlines(Instant now) {
    if (state != State.OVER && !link.isOpen()) {
      fail(Failure.HANDOFF, "the link has ended: " + link.ending().resultNow().getMessage());
    }
    if (state != State.READING) {
      return;
    }
    if (isReading() && now.isAfter(lastRead.plus(context.limits().read()))) {
      failWhile(State.READING, "a read timed out");
    } else if (now.isAfter(lastWord.plus(context.limits().reservation()))) {
      failWhile(State.READING, "it made no progress until the reservation expired");
    } else if (now.isAfter(reasonDeadline)) {
      failWhile(State.READING, "the lease is void");
    } else if (grant != null && now.isAfter(nextRenewal)) {
      renew(grant, now);
    }
  }

  private void onEvent(LendEvent event) {
    if (state != State.READING) {
      return;
    }
    lastWord = context.clock().instant();
    switch (event) {
      case LendEvent.Granted granted -> {
        grant = granted;
        nextRenewal = renewalAfter(lastWord, granted);
      }
      case LendEvent.Lent(BlockRun run) -> read(run);
      case LendEvent.Relay(GenerationEvent.Started start) -> {
        started = true;
        listener.relay(start);
      }
      case LendEvent.Relay(GenerationEvent.PromptLogprobs scores) -> listener.relay(scores);
      case LendEvent.Relay(GenerationEvent.Token token) -> onFirstToken(token);
      case LendEvent.Relay(GenerationEvent.Failed(Failure cause, String message)) ->
          fail(cause.fromLender(), message);
      case LendEvent.Relay(GenerationEvent.Transferred _),
          LendEvent.Relay(GenerationEvent.Draining _),
          LendEvent.Relay(GenerationEvent.Yielded _) ->
          fail(Failure.HANDOFF, "it sent an event that no lender sends");
    }
  }

  private void read(BlockRun run) {
    List<Range> ranges;
    try {
      ranges = destination.rangesFor(run);
    } catch (IllegalArgumentException e) {
      fail(Failure.HANDOFF, String.valueOf(e.getMessage()));
      return;
    }
    if (ranges.isEmpty()) {
      return;
    }
    if (readsInFlight++ == 0) {
      lastRead = lastWord;
    }
    if (bytesRead == 0) {
      firstReadNanos = context.nanoTime();
    }
    RangeList list = RangeList.of(ranges);
    bytesRead += list.bytes();
    context.await(
        link.readInline(list),
        _ -> {
          readsInFlight--;
          lastRead = context.clock().instant();
          commitWhenWhole();
        },
        error -> {
          readsInFlight--;
          failWhile(State.READING, "a read failed: " + error.getMessage());
        });
  }

  private void onFirstToken(GenerationEvent.Token token) {
    if (firstToken != null || grant == null || !destination.isCovered()) {
      fail(Failure.HANDOFF, "it sent a token out of turn");
      return;
    }
    firstToken = token;
    firstTokenNanos = context.nanoTime();
    if (token.finish() != null) {
      state = State.OVER; // nobody needs the KV, and the lender ends the lease by itself
    }
    commitWhenWhole();
    listener.prefilled(token);
  }

  private void commitWhenWhole() {
    if (state != State.READING || isReading() || grant == null || firstToken == null) {
      return;
    }
    state = State.COMMITTING;
    int token = firstToken.id();
    long asked = context.nanoTime();
    context.await(
        context.lenders().commit(lender, grant.lease()),
        commit -> {
          if (commit.held() && state == State.COMMITTING) {
            state = State.OVER;
            long now = context.nanoTime();
            listener.committed(token, commit.tail(asked, now));
            listener.relay(
                new GenerationEvent.Transferred(
                    bytesRead,
                    now - (bytesRead == 0 ? asked : firstReadNanos),
                    now - firstTokenNanos));
          }
          failWhile(State.COMMITTING, "the lease was void at the commit");
        },
        error -> failWhile(State.COMMITTING, "the commit got no answer: " + error.getMessage()));
  }

  private void renew(LendEvent.Granted granted, Instant now) {
    nextRenewal = renewalAfter(now, granted);
    context.await(
        context.lenders().renew(lender, granted.lease()),
        held -> {
          if (!held) {
            awaitReason(granted);
          }
        },
        error -> failWhile(State.READING, "a renewal got no answer: " + error.getMessage()));
  }

  /**
   * A lender ends a lease's stream with the reason, which may be no fault at all, and the refusal
   * of a renewal can overtake that. Waiting is safe, since no commit can succeed any more.
   */
  private void awaitReason(LendEvent.Granted granted) {
    nextRenewal = Instant.MAX;
    reasonDeadline = context.clock().instant().plus(granted.term());
  }

  private static Instant renewalAfter(Instant now, LendEvent.Granted granted) {
    return now.plus(granted.term().dividedBy(4));
  }

  /**
   * News can be stale: a commit, for one, ends the stream and refuses renewals that it overtook.
   */
  private void failWhile(State relevant, String reason) {
    if (state == relevant) {
      fail(Failure.HANDOFF, reason);
    }
  }

  private void fail(Failure cause, String reason) {
    abandon();
    String message = cause == Failure.INVALID ? reason : lender.id() + ": " + reason;
    listener.relay(new GenerationEvent.Failed(cause, message));
  }
}
