package dev.baton.bench.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A described load: kinds of request, with Poisson arrivals.
 *
 * @param spread each length is drawn evenly from within this share of its kind's
 */
public record Mix(List<Kind> kinds, double spread) {
  /**
   * One kind of request.
   *
   * @param weight how often it comes, against the others
   * @param prefixTokens shared by all of the kind, and put before the input
   */
  public record Kind(double weight, int prefixTokens, int inputTokens, int outputTokens) {
    public Kind {
      Load.requirePositive("a weight", weight);
      if (prefixTokens < 0 || inputTokens < 1 || outputTokens < 1) {
        throw new IllegalArgumentException(
            "a request needs an input and an output of 1 token or more, and a prefix of 0 or more");
      }
    }
  }

  public Mix {
    kinds = List.copyOf(kinds);
    if (!(spread >= 0 && spread < 1)) {
      throw new IllegalArgumentException(
          "the range ratio must be from 0 to below 1, not " + spread);
    }
  }

  /** At about one a second. The seed decides their order, lengths and times. */
  public Load draw(int count, long seed) {
    Random random = new Random(seed);
    List<Integer> order = shares(count);
    Collections.shuffle(order, random);
    List<Request> requests = new ArrayList<>();
    Duration at = Duration.ZERO;
    for (int index : order) {
      Kind kind = kinds.get(index);
      List<Request.Span> spans =
          List.of(
              new Request.Span(-1L - index, kind.prefixTokens()),
              new Request.Span(requests.size(), near(kind.inputTokens(), random)));
      requests.add(new Request(at, spans, near(kind.outputTokens(), random)));
      at = at.plusNanos(Math.round(random.nextExponential() * 1e9));
    }
    return new Load(requests);
  }

  /** The index of each kind, as often as its weight says: a short run must not be lucky. */
  private List<Integer> shares(int count) {
    double total = kinds.stream().mapToDouble(Kind::weight).sum();
    List<Integer> indexes = new ArrayList<>();
    double weight = 0;
    for (int index = 0; index < kinds.size(); index++) {
      weight += kinds.get(index).weight();
      int end = (int) Math.round(count * weight / total);
      indexes.addAll(Collections.nCopies(end - indexes.size(), index));
    }
    return indexes;
  }

  private int near(int tokens, Random random) {
    double factor = 1 + spread * random.nextDouble(-1, 1);
    return Math.clamp(Math.round(tokens * factor), 1, Integer.MAX_VALUE);
  }
}
