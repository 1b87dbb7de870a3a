package dev.baton.router.relay;

import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Body;
import dev.baton.router.request.Limits;
import dev.baton.router.splice.Members;
import java.util.concurrent.atomic.AtomicLong;

/** A client's body, and whatever else waits outside the heap until its answer begins. */
public final class Upload implements AutoCloseable {
  private final AtomicLong room;
  private final Limits limits;
  private final Body body;
  private long charged;

  /** {@code room} is what all uploads together may still {@link #charge}. */
  Upload(AtomicLong room, Limits limits, Body body) {
    this.room = room;
    this.limits = limits;
    this.body = body;
  }

  /** Counts other bytes that wait for the answer to begin. */
  void charge(int more) {
    if (room.addAndGet(-more) < 0) {
      room.addAndGet(more);
      throw ApiException.busy("it holds too many unstreamed answers; a stream needs no such room");
    }
    charged += more;
  }

  /** Valid until it is closed. */
  public Members members() {
    return Members.of(body.buffer(), limits.maxJsonDepth());
  }

  @Override
  public void close() {
    room.addAndGet(charged);
    charged = 0;
    body.close();
  }
}
