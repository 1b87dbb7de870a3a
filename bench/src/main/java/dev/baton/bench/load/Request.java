package dev.baton.bench.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A request without its text.
 *
 * @param at when it arrives, from the start of its load
 * @param spans its prompt, piece by piece
 */
public record Request(Duration at, List<Span> spans, int outputTokens) {
  /** Spans of one id begin with the same tokens. */
  public record Span(long id, int tokens) {}

  public Request {
    spans = List.copyOf(spans);
  }

  public int inputTokens() {
    return spans.stream().mapToInt(Span::tokens).sum();
  }

  /** Token ids below {@code vocabulary}. Prompts of two salts have nothing in common. */
  public int[] prompt(int vocabulary, long salt) {
    int[] tokens = new int[inputTokens()];
    int position = 0;
    for (Span span : spans) {
      SplittableRandom random = new SplittableRandom(span.id() ^ salt);
      for (int end = position + span.tokens(); position < end; position++) {
        tokens[position] = random.nextInt(vocabulary);
      }
    }
    return tokens;
  }

  Request salted(long salt) {
    return new Request(
        at,
        spans.stream().map(span -> new Span(span.id() ^ salt, span.tokens())).toList(),
        outputTokens);
  }

  Request movedTo(Duration time) {
    return new Request(time, spans, outputTokens);
  }

  /** Each span ends where its end falls once scaled, so a shared prefix stays shared. */
  Request scaled(double input, double output) {
    List<Span> scaled = new ArrayList<>();
    long end = 0;
    int scaledEnd = 0;
    for (Span span : spans) {
      end += span.tokens();
      int tokens = end == 0 ? 0 : scale(end, input) - scaledEnd;
      if (tokens > 0) {
        scaled.add(new Span(span.id(), tokens));
        scaledEnd += tokens;
      }
    }
    return new Request(at, scaled, scale(outputTokens, output));
  }

  private static int scale(long tokens, double factor) {
    return Math.clamp(Math.round(tokens * factor), 1, Integer.MAX_VALUE);
  }
}
