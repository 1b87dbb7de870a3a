package dev.baton.bench.sim.world;

/** One direction of a connection. A message that is delayed holds up those behind it. */
final class Pipe {
  private final Host from;
  private final Host to;
  private final Weather weather;
  private long lastArrival;

  Pipe(Host from, Host to, Weather weather) {
    this.from = from;
    this.to = to;
    this.weather = weather;
  }

  /** Runs {@code receipt} on the far host as often as the message arrives, or else {@code lost}. */
  void send(Runnable receipt, Runnable lost) {
    from.emit(() -> {
      switch (weather.fate(from, to)) {
        case ARRIVES -> carry(receipt);
        case DOUBLED -> {
          carry(receipt);
          carry(receipt);
        }
        case LOST -> lost.run();
      }
    });
  }

  /** For the end of a connection, which is always noticed at last. */
  void hangUp(Runnable receipt) {
    from.emit(() -> carry(receipt));
  }

  private void carry(Runnable receipt) {
    long now = to.nanos();
    lastArrival = Math.max(lastArrival, now + weather.messageNanos(from, to));
    to.after(lastArrival - now, receipt);
  }
}
