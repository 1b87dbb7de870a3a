package dev.baton.router.intake;

import static java.util.Objects.requireNonNull;

import dev.baton.router.memory.Room;
import dev.baton.router.memory.Shares;
import dev.baton.router.request.BodySize;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** Works on bodies away from the event loops, each in its lane and within memory claimed for it. */
@Component
public final class Intake implements AutoCloseable {
  /** How long a body waits for room to be read, and again for its work to begin. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A byte of text may be two as a string, which parsing and rendering copy several times. */
  static final int HEAP_BYTES_PER_WEIGHT = 16;

  /**
   * What to make of a body.
   *
   * @param make may throw {@link Lane.Change}, and is interrupted if the client leaves
   * @param heapBytes what the result takes for as long as it is used
   */
  public record Work<T>(BiFunction<byte[], Lane, T> make, ToLongFunction<T> heapBytes) {}

  private final Map<Lane, LaneThreads> lanes = new EnumMap<>(Lane.class);
  private final Room room = new Room(Shares.REQUESTS, "its memory is full of other requests");

  Intake() {
    for (Lane lane : Lane.values()) {
      lanes.put(lane, new LaneThreads(lane));
    }
  }

  /** Closes the body once the work is done, and then uses the result. */
  public <T> Mono<Void> process(Body body, Work<T> work, Function<T, Mono<Void>> use) {
    return Mono.using(
        Disposables::swap,
        kept ->
            new Attempts<>(body, work, kept)
                .first()
                .flatMap(result -> {
                  body.close();
                  return use.apply(result);
                }),
        Disposable::dispose);
  }

  @Override
  public void close() {
    lanes.values().forEach(LaneThreads::close);
  }

  /** One body's way through the lanes. Between two it holds nothing but the body. */
  private final class Attempts<T> {
    private final long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    private final Body body;
    private final Work<T> work;
    private final Disposable.Swap kept;
    private final long weight;

    Attempts(Body body, Work<T> work, Disposable.Swap kept) {
      this.body = body;
      this.work = work;
      this.kept = kept;
      // Weighing megabytes would hold up the event loop, and cannot change the lane.
      this.weight = isHuge() ? body.size() : weigh();
    }

    Mono<T> first() {
      return in(Lane.of(weight), 0);
    }

    private Mono<T> in(Lane lane, long leastBytes) {
      return requireNonNull(lanes.get(lane))
          .run(weight, () -> attempt(lane, leastBytes))
          .onErrorResume(
              Lane.Change.class, change -> in(change.lane, Math.max(leastBytes, change.heapBytes)));
    }

    /** The claim is this thread's until the work has ended, even if the client has left. */
    private T attempt(Lane lane, long leastBytes) throws InterruptedException {
      Room.Claim claim = room.open();
      try {
        await(claim, leastBytes + HEAP_BYTES_PER_WEIGHT * (isHuge() ? weigh() : weight));
        T result = work.make().apply(body.array(), lane);
        long heapBytes = work.heapBytes().applyAsLong(result);
        if (!claim.resize(heapBytes)) {
          throw new Lane.Change(Lane.HUGE, heapBytes);
        }
        kept.update(claim::close);
        return result;
      } catch (Throwable failure) {
        claim.close();
        throw failure;
      }
    }

    private void await(Room.Claim claim, long bytes) throws InterruptedException {
      long patience = deadlineNanos - System.nanoTime();
      if (patience <= 0) {
        throw room.full();
      }
      try {
        claim.growTo(bytes).get(patience, TimeUnit.NANOSECONDS);
      } catch (TimeoutException | ExecutionException _) {
        throw room.full();
      }
    }

    private boolean isHuge() {
      return body.size() > Lane.MAX_LONG_WEIGHT;
    }

    private long weigh() {
      return BodySize.of(body.array()).weight();
    }
  }
}
