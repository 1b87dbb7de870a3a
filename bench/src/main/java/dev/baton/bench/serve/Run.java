package dev.baton.bench.serve;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Result;
import dev.baton.bench.load.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * One load at one rate on a real server. Tokens are as the server counted them.
 *
 * @param firstGapMillis between each answer's first two tokens, where a hand-off would show
 * @param latenessMillis of the client in sending; it is part of each time to first token
 * @param warnings what makes the figures say less than they seem to
 */
public record Run(
    Summary summary,
    double seconds,
    Percentiles firstGapMillis,
    Percentiles latenessMillis,
    long inputTokens,
    long cachedTokens,
    long outputTokens,
    List<String> warnings) {
  /** Of the limit on the time to first token. */
  private static final double TOLERATED_LATENESS = 0.05;

  /** Fewer than {@code planned} have ended if the run was stopped early. */
  static Run of(
      double rate, int planned, List<Exchange.Ended> ended, Limits limits, double seconds) {
    List<Reply.Usage> usages =
        ended.stream().flatMap(end -> Stream.ofNullable(end.usage())).toList();
    Percentiles lateness = Percentiles.of(ended.stream().mapToDouble(Exchange.Ended::lateMillis));
    List<String> warnings = new ArrayList<>();
    if (ended.size() < planned) {
      warnings.add("stopped early, after %d of %d requests".formatted(ended.size(), planned));
    }
    if (lateness.p99() > TOLERATED_LATENESS * limits.ttftMillis()) {
      warnings.add(
          "the client itself was %s ms late at p99; give it a core"
              .formatted(Figures.brief(lateness.p99())));
    }
    ended.stream()
        .flatMap(end -> oddities(end).stream())
        .collect(Collectors.groupingBy(oddity -> oddity, TreeMap::new, Collectors.counting()))
        .forEach((oddity, count) -> warnings.add(count + " " + oddity));
    return new Run(
        Summary.of(rate, ended.stream().map(Exchange.Ended::result).toList(), limits),
        seconds,
        Percentiles.of(ended.stream().flatMapToDouble(end -> firstGap(end.result()))),
        lateness,
        usages.stream().mapToLong(Reply.Usage::inputTokens).sum(),
        usages.stream().mapToLong(Reply.Usage::cachedTokens).sum(),
        usages.stream().mapToLong(Reply.Usage::outputTokens).sum(),
        warnings);
  }

  private static DoubleStream firstGap(Result result) {
    return result instanceof Result.Answered answer
        ? DoubleStream.of(answer.gapsMillis()).limit(1)
        : DoubleStream.empty();
  }

  private static List<String> oddities(Exchange.Ended end) {
    if (!(end.result() instanceof Result.Answered answer)) {
      return List.of();
    }
    Reply.Usage usage = end.usage();
    if (usage == null) {
      return List.of("came with no usage, so their lengths are unchecked");
    }
    List<String> oddities = new ArrayList<>();
    if (usage.inputTokens() != end.request().inputTokens()) {
      oddities.add("had a prompt of another length than was sent");
    }
    if (usage.outputTokens() != end.request().outputTokens()) {
      oddities.add("had an answer of another length than was asked for");
    }
    if (answer.gapsMillis().length + 1 < usage.outputTokens()) {
      oddities.add("had fewer events than tokens, so a gap may span several tokens");
    }
    return oddities;
  }
}
