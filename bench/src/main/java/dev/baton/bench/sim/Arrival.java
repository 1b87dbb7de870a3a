package dev.baton.bench.sim;

import dev.baton.bench.load.Load;
import java.time.Duration;
import java.util.Iterator;

/** A request that comes {@code at} a time after the start, and asks for so many tokens. */
public record Arrival(Duration at, int[] prompt, int outputTokens) {
  /** Prompts are made one at a time, since a trace's together would take gigabytes. */
  public static Iterator<Arrival> of(Load load) {
    return load.requests().stream()
        .map(request ->
            new Arrival(request.at(), request.prompt(Fleet.VOCABULARY, 0), request.outputTokens()))
        .iterator();
  }
}
