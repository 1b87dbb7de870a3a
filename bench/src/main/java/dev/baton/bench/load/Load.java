package dev.baton.bench.load;

import dev.baton.bench.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** At least one request, in order of time. The first comes at 0. */
public record Load(List<Request> requests) {
  /** A run keeps every request and its timings in memory. */
  public static final int MAX_REQUESTS = 100_000;

  // A probe's answer has enough gaps for a median, and no long wait for them.
  private static final int LEAST_PROBE_TOKENS = 8;
  private static final int MOST_PROBE_TOKENS = 32;

  public Load {
    Duration start = requests.getFirst().at();
    requests =
        requests.stream().map(request -> request.movedTo(request.at().minus(start))).toList();
  }

  /** With prompts and answers so many times as long, and at least one token. */
  public Load scaled(double input, double output) {
    requirePositive("a scale", input);
    requirePositive("a scale", output);
    return new Load(requests.stream().map(request -> request.scaled(input, output)).toList());
  }

  /** Requests a second, on average. */
  public double rate() {
    if (requests.getLast().at().isZero()) {
      throw new IllegalArgumentException(
          "all %d requests come at one instant, so they have no rate; take more with --num-prompts"
              .formatted(requests.size()));
    }
    return (requests.size() - 1) * 1e9 / requests.getLast().at().toNanos();
  }

  /** The same pattern of arrivals, stretched to so many requests a second. */
  public Load atRate(double rate) {
    requirePositive("a rate", rate);
    return faster(rate / rate());
  }

  public Load faster(double speed) {
    requirePositive("a speed", speed);
    return new Load(
        requests.stream()
            .map(request ->
                request.movedTo(Duration.ofNanos(Math.round(request.at().toNanos() / speed))))
            .toList());
  }

  /** So many copies in a row, at the same rate. Two copies share no prefix. */
  Load repeated(int copies) {
    Duration period = requests.getLast().at().plusNanos(Math.round(1e9 / rate()));
    List<Request> all = new ArrayList<>();
    for (int copy = 0; copy < copies; copy++) {
      long salt = copy == 0 ? 0 : new SplittableRandom(copy).nextLong();
      Duration start = period.multipliedBy(copy);
      requests.forEach(request -> all.add(request.salted(salt).movedTo(start.plus(request.at()))));
    }
    return new Load(all);
  }

  public long inputTokens() {
    return requests.stream().mapToLong(Request::inputTokens).sum();
  }

  public long outputTokens() {
    return requests.stream().mapToLong(Request::outputTokens).sum();
  }

  /** Of a prompt and its answer. */
  public long longest() {
    return requests.stream()
        .mapToLong(request -> (long) request.inputTokens() + request.outputTokens())
        .max()
        .orElseThrow();
  }

  /**
   * The request to time alone for {@link Limits#fromUnloaded}. Its prompt is at the 95th
   * percentile, or the long prompts of a mix could not meet the limit even on an idle server.
   */
  public Request probe() {
    Samples inputs = new Samples(requests.stream().mapToDouble(Request::inputTokens));
    int tokens = (int) inputs.percentile(95);
    Request model =
        requests.stream()
            .filter(request -> request.inputTokens() == tokens)
            .max(Comparator.comparingInt(Request::outputTokens))
            .orElseThrow();
    return new Request(
        Duration.ZERO,
        model.spans(),
        Math.clamp(model.outputTokens(), LEAST_PROBE_TOKENS, MOST_PROBE_TOKENS));
  }

  public String describe() {
    return String.format(
        Locale.ROOT,
        "%,d requests, on average %,.0f tokens in and %,.0f out",
        requests.size(),
        (double) inputTokens() / requests.size(),
        (double) outputTokens() / requests.size());
  }

  static void requirePositive(String what, double value) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(what + " must be a finite number above 0, not " + value);
    }
  }
}
