package dev.baton.cli.options;

import dev.baton.bench.load.Load;
import dev.baton.bench.load.Mix;
import dev.baton.bench.load.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which requests come: from a trace, or as described. */
public final class LoadOptions {
  private static final int DEFAULT_COUNT = 200;

  @Option(
      names = "--dataset-path",
      paramLabel = "TRACE",
      description =
          "Replays a trace in Mooncake's or Azure's format. Default: random prompts, with Poisson arrivals.")
  @Nullable Path trace;

  @Option(
      names = "--num-prompts",
      paramLabel = "N",
      description = "Requests in a run; of a trace, the earliest. Default: 200.")
  int count = DEFAULT_COUNT;

  @Option(
      names = "--random-input-len",
      paramLabel = "N",
      split = ",",
      description =
          "Tokens in a prompt. A list gives one for each kind of request in a mix. Default: 1024.")
  @Nullable List<Integer> inputs;

  @Option(
      names = "--random-output-len",
      paramLabel = "N",
      split = ",",
      description = "Tokens in an answer, for all kinds or for each. Default: 128.")
  @Nullable List<Integer> outputs;

  @Option(
      names = "--random-prefix-len",
      paramLabel = "N",
      split = ",",
      description = "Further tokens, before the prompt, that all of a kind share. Default: 0.")
  @Nullable List<Integer> prefixes;

  @Option(
      names = "--mix",
      paramLabel = "WEIGHT",
      split = ",",
      description = "How often each kind comes, such as 4,1. Default: equally.")
  @Nullable List<Double> weights;

  @Option(
      names = "--random-range-ratio",
      paramLabel = "F",
      description = "Varies lengths by up to this share, either way. Default: 0.")
  @Nullable Double spread;

  @Option(
      names = "--input-scale",
      paramLabel = "F",
      description = "Multiplies prompts' lengths; shared prefixes stay shared. Default: 1.")
  double inputScale = 1;

  @Option(
      names = "--output-scale",
      paramLabel = "F",
      description = "Multiplies answers' lengths. Default: 1.")
  double outputScale = 1;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides random arrivals and lengths. Default: 0.")
  long seed;

  /** Whether the load has a rate of its own. */
  public boolean isTrace() {
    return trace != null;
  }

  /** A trace at its recorded rate, or a described load at about one request a second. */
  public Load load() throws IOException {
    if (count < 2 || count > Load.MAX_REQUESTS) {
      throw new IllegalArgumentException("--num-prompts must be from 2 to " + Load.MAX_REQUESTS);
    }
    if (trace != null
        && Stream.of(inputs, outputs, prefixes, weights, spread).anyMatch(Objects::nonNull)) {
      throw new IllegalArgumentException(
          "a trace has its own lengths: in place of --mix and --random-*, use --input-scale and --output-scale");
    }
    Load load = trace == null ? mix().draw(count, seed) : Trace.read(trace, count);
    return load.scaled(inputScale, outputScale);
  }

  private Mix mix() {
    int kinds =
        Stream.of(inputs, outputs, prefixes, weights)
            .filter(Objects::nonNull)
            .mapToInt(List::size)
            .max()
            .orElse(1);
    List<Double> weight = forEach(kinds, "--mix", weights, 1.0);
    List<Integer> prefix = forEach(kinds, "--random-prefix-len", prefixes, 0);
    List<Integer> input = forEach(kinds, "--random-input-len", inputs, 1024);
    List<Integer> output = forEach(kinds, "--random-output-len", outputs, 128);
    return new Mix(
        IntStream.range(0, kinds)
            .mapToObj(i -> new Mix.Kind(weight.get(i), prefix.get(i), input.get(i), output.get(i)))
            .toList(),
        spread == null ? 0 : spread);
  }

  private static <T> List<T> forEach(int kinds, String flag, @Nullable List<T> given, T otherwise) {
    if (given == null || given.size() == 1) {
      return Collections.nCopies(kinds, given == null ? otherwise : given.getFirst());
    }
    if (given.size() != kinds) {
      throw new IllegalArgumentException(
          "%s has %d values; give one, or one for each of the %d kinds of request"
              .formatted(flag, given.size(), kinds));
    }
    return given;
  }
}
