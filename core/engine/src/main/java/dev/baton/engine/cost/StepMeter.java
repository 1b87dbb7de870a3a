package dev.baton.engine.cost;

import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.ChunkOverhead;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.Curve.Point;
import dev.baton.protocol.cost.StepTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Finds a back end's {@link StepTimes} from the passes of a {@link Grid}. */
final class StepMeter {
  /** A GPU's attention is measured over so many of the longest contexts, so that it is filled. */
  private static final int GPU_CONTEXTS = 12;

  private final Passes passes;
  private final ToDoubleFunction<List<Slice>> millis;
  private final Grid grid;

  /** By a pass's name, its time in each round so far. */
  private final Map<String, List<Double>> samples = new HashMap<>();

  private int round;

  /**
   * @param millis runs a pass and tells how long it took
   */
  StepMeter(Passes passes, ToDoubleFunction<List<Slice>> millis, Grid grid) {
    this.passes = passes;
    this.millis = millis;
    this.grid = grid;
  }

  /** Every round runs every pass, so a slow spell of the host spoils one sample of each at most. */
  StepTimes measure(Consumer<String> progress) {
    for (round = 1; ; round++) {
      progress.accept("step times, round %d of %d".formatted(round, grid.rounds()));
      StepTimes times = round();
      if (round == grid.rounds()) {
        return times;
      }
    }
  }

  private StepTimes round() {
    int longest = grid.longest();
    Curve promptAttention = promptAttention();
    Curve promptPass =
        curve(
            grid.chunks(),
            tokens -> chunkMillis(0, tokens) - tokens * promptAttention.millis(tokens / 2.0));
    Curve decodePass = curve(grid.batches(), batch -> decodeMillis(batch, 1));
    Curve decodeAttention =
        curve(
            IntStream.of(0, longest / 32, longest / 4, longest).distinct().boxed().toList(),
            length -> length == 0 ? 0 : decodeAttention(length));
    return new StepTimes(
        decodePass, promptPass, decodeAttention, promptAttention, chunkOverhead(promptAttention));
  }

  private ChunkOverhead chunkOverhead(Curve promptAttention) {
    int far = grid.longest() - grid.longChunk();
    return grid.shortChunks().isEmpty() || far < 2 * ChunkOverhead.NEAR
        ? ChunkOverhead.NONE
        : new ChunkOverhead(
            overheadAt(ChunkOverhead.NEAR, promptAttention), overheadAt(far, promptAttention), far);
  }

  private Curve overheadAt(int position, Curve promptAttention) {
    List<Point> points = new ArrayList<>(List.of(new Point(0, 0)));
    for (int tokens : grid.shortChunks()) {
      double share =
          promptAttention.millis(position + tokens / 2.0) - promptAttention.millis(tokens / 2.0);
      double more = chunkMillis(position, position + tokens) - chunkMillis(0, tokens);
      points.add(new Point(tokens, Math.max(0, more - tokens * share)));
    }
    points.add(new Point(grid.longChunk(), 0));
    return new Curve(points);
  }

  /** What a later chunk takes beyond the first. The first's own share is taken to be in line. */
  private Curve promptAttention() {
    int longest = grid.longest();
    int chunk = grid.longChunk();
    int early = longest / 4;
    double first = chunkMillis(0, chunk);
    double sooner = (chunkMillis(early - chunk, early) - first) / chunk;
    double last = (chunkMillis(longest - chunk, longest) - first) / chunk;
    double own = sooner / (early - chunk) * chunk / 2;
    return rising(
        List.of(
            new Point(0, 0),
            new Point(early - chunk / 2.0, own + sooner),
            new Point(longest - chunk / 2.0, own + last)));
  }

  private double decodeAttention(int length) {
    int most = Math.min(passes.sequencesOf(length), grid.maxSequences());
    int batch = Math.min(most, (grid.tiled() ? GPU_CONTEXTS : 1) * grid.longest() / length);
    return (decodeMillis(batch, length) - decodeMillis(batch, 1)) / batch;
  }

  private double chunkMillis(int from, int to) {
    return median("chunk " + from + " to " + to, () -> passes.chunk(from, to));
  }

  private double decodeMillis(int batch, int length) {
    return median(batch + " sequences of " + length, () -> passes.decode(batch, length));
  }

  /** Runs the pass, unless this round has. Of two times in the middle, the lesser counts. */
  private double median(String name, Supplier<List<Slice>> pass) {
    List<Double> times = samples.computeIfAbsent(name, _ -> new ArrayList<>());
    if (times.size() < round) {
      times.add(millis.applyAsDouble(pass.get()));
      times.sort(null);
    }
    return times.get((times.size() - 1) / 2);
  }

  private static Curve curve(List<Integer> counts, IntToDoubleFunction millis) {
    List<Point> points = counts.stream().map(n -> new Point(n, millis.applyAsDouble(n))).toList();
    // A node that takes one sequence has one point.
    return rising(points.size() > 1 ? points : List.of(new Point(0, 0), points.getFirst()));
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
