package dev.baton.bench.sim.world;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One request and the stream that answers it. When either end goes, the other finds out. */
final class Exchange<T> {
  private final Pipe up;
  private final Pipe down;
  private final Outlet<T> reader;
  private final boolean lossCuts;
  private final List<Cancellable> works = new ArrayList<>();
  private final List<Cancellable> watches = new ArrayList<>();
  private boolean reading = true;

  Exchange(Pipe up, Pipe down, Outlet<T> reader, boolean lossCuts) {
    this.up = up;
    this.down = down;
    this.reader = reader;
    this.lossCuts = lossCuts;
  }

  void open(Host client, Host server, Function<Outlet<T>, Cancellable> route) {
    if (server.isDead()) {
      down.hangUp(this::closed);
      return;
    }
    watches.add(client.onDeath(this::cancel));
    watches.add(server.onDeath(() -> down.hangUp(this::closed)));
    up.send(() -> works.add(route.apply(works.isEmpty() ? writer() : nobody())), this::lost);
  }

  /** The client hangs up, which stops the work. */
  void cancel() {
    if (reading) {
      reading = false;
      watches.forEach(Cancellable::cancel);
      up.hangUp(() -> works.forEach(Cancellable::cancel));
    }
  }

  private Outlet<T> writer() {
    return new Outlet<>() {
      @Override
      public void send(T message) {
        down.send(() -> received(message), Exchange.this::lost);
      }

      @Override
      public void close() {
        down.hangUp(Exchange.this::closed);
      }
    };
  }

  /** Whom the second copy of a request answers. */
  private Outlet<T> nobody() {
    return new Outlet<>() {
      @Override
      public void send(T message) {}

      @Override
      public void close() {}
    };
  }

  private void received(T message) {
    if (reading) {
      reader.send(message);
    }
  }

  /** The hang-up takes the message's place, so the reader sees nothing that came after it. */
  private void lost() {
    if (lossCuts) {
      down.hangUp(this::closed);
      up.hangUp(() -> works.forEach(Cancellable::cancel));
    }
  }

  private void closed() {
    if (reading) {
      cancel();
      reader.close();
    }
  }
}
