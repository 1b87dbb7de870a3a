package dev.baton.cli.bench;

import dev.baton.bench.kinds.KindsPlan;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** Which kinds of request to time, and how much of each. */
final class KindsOptions {
  private static final List<Integer> CPU_PROMPTS = List.of(1024);
  private static final List<Integer> GPU_PROMPTS = List.of(2048, 16_384);

  @Option(
      names = "--kinds",
      paramLabel = "REGEX",
      description = "Which kinds of request, such as 'penalty|schema|scoring'. Default: all.")
  Pattern kinds = Pattern.compile("");

  @Option(
      names = "--streams",
      paramLabel = "N",
      description = "How many requests of a kind run at once. Default: 64.")
  int streams = 64;

  @Option(
      names = "--output-len",
      paramLabel = "N",
      description = "Tokens that each of them must reach. Default: 128.")
  int answerTokens = 128;

  @Option(
      names = "--prompt-len",
      paramLabel = "N",
      split = ",",
      description = "Prompts to score. Default: 2048,16384, but 1024 for an engine on a CPU.")
  List<Integer> promptTokens = List.of();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Takes the median of N for each kind. Default: 3.")
  int rounds = 3;

  KindsPlan plan(boolean onCpu) {
    List<Integer> usual = onCpu ? CPU_PROMPTS : GPU_PROMPTS;
    return new KindsPlan(
        kinds, streams, answerTokens, promptTokens.isEmpty() ? usual : promptTokens, rounds);
  }
}
