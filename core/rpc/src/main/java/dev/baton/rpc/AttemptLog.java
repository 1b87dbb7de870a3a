package dev.baton.rpc;

import dev.baton.handoff.Outlet;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.lease.LeaseRoutes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Logs the attempts that a node works on. Their ids start with the request's. */
public final class AttemptLog {
  /** The router uses this name too, so that one setting turns on a line for each request. */
  private static final Logger LOG = LoggerFactory.getLogger("dev.baton.requests");

  private AttemptLog() {}

  /** Logs the order's arrival, and the failure that {@code failureIn} finds in a message. */
  public static <T> Outlet<T> watch(
      Generation order, Outlet<T> outlet, Function<T, @Nullable Failed> failureIn) {
    AttemptId attempt = order.attempt();
    LOG.debug("{} is ordered with {} tokens", attempt, order.tokens().length);
    return new Outlet<>() {
      @Override
      public void send(T message) {
        outlet.send(message);
        Failed failure = failureIn.apply(message);
        if (failure != null) {
          boolean alarming = failure.cause().isFault() && !attempt.equals(LeaseRoutes.REHEARSAL);
          LOG.atLevel(alarming ? Level.WARN : Level.DEBUG)
              .log("{} failed: {}", attempt, failure.loggableMessage());
        }
      }

      @Override
      public void close() {
        outlet.close();
      }
    };
  }
}
