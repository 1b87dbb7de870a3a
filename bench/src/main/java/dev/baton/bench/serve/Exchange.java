package dev.baton.bench.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.load.Request;
import dev.baton.bench.load.Result;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One request on its way, on a virtual thread of its own. */
final class Exchange {
  /**
   * How it ended.
   *
   * @param lateMillis how long after it was due the client began to send it
   */
  record Ended(Request request, Result result, Reply.@Nullable Usage usage, double lateMillis) {}

  private final Request request;
  private final long dueNanos;
  private final Thread thread;
  private volatile boolean begun;
  private volatile @Nullable Ended ended;

  Exchange(Server server, Request request, byte[] body, long dueNanos) {
    this.request = request;
    this.dueNanos = dueNanos;
    thread = Thread.ofVirtual().unstarted(() -> ended = converse(server, body));
  }

  Exchange start() {
    thread.start();
    return this;
  }

  /** Waits so long at most, and hangs up if the request is older than its timeout. */
  Optional<Ended> await(Duration wait, Duration timeout) throws InterruptedException {
    if (ageMillis() > timeout.toMillis()) {
      hangUp();
    }
    return thread.join(wait) ? Optional.of(Objects.requireNonNull(ended)) : Optional.empty();
  }

  void hangUp() {
    thread.interrupt();
  }

  boolean silentPast(double millis) {
    return ageMillis() > millis && !begun;
  }

  private Ended converse(Server server, byte[] body) {
    double late = ageMillis();
    Reply reply = new Reply();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(server.stream(Completions.ROUTE, body), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        reply.accept(line, ageMillis());
        begun = reply.begun();
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException(); // a read notices it only if it has to wait
        }
      }
      return new Ended(request, reply.result(), reply.usage(), late);
    } catch (IOException e) {
      return failed(Thread.interrupted() ? "no end within --timeout" : Server.cause(e), late);
    } catch (RuntimeException e) {
      return failed(e.toString(), late); // as HttpURLConnection reports a port out of range
    }
  }

  private Ended failed(String cause, double late) {
    return new Ended(request, new Result.Failed(cause), null, late);
  }

  private double ageMillis() {
    return (System.nanoTime() - dueNanos) / 1e6;
  }
}
