package dev.baton.bench.steps;

import dev.baton.bench.Samples;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.Curve.Point;
import dev.baton.protocol.cost.StepTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Finds a back end's {@link StepTimes} from a few dozen kinds of pass. */
final class StepMeter {
  private static final int ROUNDS = 5;

  /** Kernels work in tiles, so among small batches each size has a time of its own. */
  private static final int SMALL_BATCH = 8;

  private final Passes passes;
  private final ToDoubleFunction<List<Slice>> millis;
  private final NodeProfile.Sizes sizes;
  private final int longest;
  private final int chunk;

  /** By a pass's name, its time in each round so far. */
  private final Map<String, List<Double>> samples = new HashMap<>();

  /**
   * @param millis runs a pass, of up to twice the usual batch, and tells how long it took
   * @param longest the context up to which attention is measured
   */
  StepMeter(
      Passes passes, ToDoubleFunction<List<Slice>> millis, NodeProfile.Sizes sizes, int longest) {
    this.passes = passes;
    this.millis = millis;
    this.sizes = sizes;
    this.longest = longest;
    chunk = Math.min(sizes.maxNumBatchedTokens(), Math.ceilDiv(longest, 8));
  }

  /** Every round runs every pass, so a slow spell of the host spoils one sample of each at most. */
  StepTimes measure(Consumer<String> progress) {
    progress.accept("a first prompt of %d tokens".formatted(longest));
    for (int from = 0; from < longest; from += chunk) {
      var _ = millis.applyAsDouble(passes.chunk(from, Math.min(longest, from + chunk)));
    }
    for (int round = 1; ; round++) {
      progress.accept("step times, round %d of %d".formatted(round, ROUNDS));
      StepTimes times = round();
      if (round == ROUNDS) {
        return times;
      }
    }
  }

  private StepTimes round() {
    Curve promptAttention = promptAttention();
    Curve promptPass =
        curve(
            counts(Math.min(2 * sizes.maxNumBatchedTokens(), longest)),
            tokens -> chunkMillis(0, tokens) - tokens * promptAttention.millis(tokens / 2.0));
    Curve decodePass =
        curve(
            counts(Math.min(sizes.maxNumSeqs(), sizes.kvBlocks())),
            batch -> decodeMillis(batch, 1));
    Curve decodeAttention =
        curve(
            IntStream.of(0, longest / 4, longest),
            length -> length == 0 ? 0 : decodeAttention(length));
    return new StepTimes(decodePass, promptPass, decodeAttention, promptAttention);
  }

  /** What a later chunk takes beyond the first. The first's own share is taken to be in line. */
  private Curve promptAttention() {
    int half = longest / 2;
    double first = chunkMillis(0, chunk);
    double halfway = (chunkMillis(half - chunk, half) - first) / chunk;
    double last = (chunkMillis(longest - chunk, longest) - first) / chunk;
    double own = halfway / (half - chunk) * chunk / 2;
    return rising(
        List.of(
            new Point(0, 0),
            new Point(half - chunk / 2.0, own + halfway),
            new Point(longest - chunk / 2.0, own + last)));
  }

  private double decodeAttention(int length) {
    int batch = Math.min(passes.sequencesOf(length), sizes.maxNumSeqs());
    return (decodeMillis(batch, length) - decodeMillis(batch, 1)) / batch;
  }

  private double chunkMillis(int from, int to) {
    return median("chunk %d to %d".formatted(from, to), passes.chunk(from, to));
  }

  private double decodeMillis(int batch, int length) {
    return median("%d sequences of %d".formatted(batch, length), passes.decode(batch, length));
  }

  /** Runs the pass once more. */
  private double median(String name, List<Slice> pass) {
    List<Double> times = samples.computeIfAbsent(name, _ -> new ArrayList<>());
    times.add(millis.applyAsDouble(pass));
    return new Samples(times.stream().mapToDouble(Double::doubleValue)).percentile(50);
  }

  /** 1 to 8, then 12, 16, 24, 32, 48 and so on. */
  private static IntStream counts(int most) {
    return IntStream.rangeClosed(1, most)
        .filter(n -> n <= SMALL_BATCH || n == most || n % (Integer.highestOneBit(n) / 2) == 0);
  }

  private static Curve curve(IntStream counts, IntToDoubleFunction millis) {
    return rising(counts.mapToObj(n -> new Point(n, millis.applyAsDouble(n))).toList());
  }

  /** Noise may make a difference negative, or an end fall, which would then go on falling. */
  private static Curve rising(List<Point> measured) {
    List<Point> points = new ArrayList<>();
    for (Point point : measured) {
      double floor = points.size() == measured.size() - 1 ? points.getLast().millis() : 0;
      points.add(new Point(point.tokens(), Math.max(floor, point.millis())));
    }
    return new Curve(points);
  }
}
