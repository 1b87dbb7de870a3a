package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.replay.ReplayBench;
import dev.baton.cli.process.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Replays a trace on a simulated cluster. */
@Command(
    name = "replay",
    description = "Compares placement rules on a trace, in the simulation.",
    footer = {"%nExample:", "  baton bench replay trace.jsonl --prefill 4 --decode 4 --only Baton"})
final class ReplayCommand extends BenchCommand.Benchmark {
  @Parameters(
      paramLabel = "TRACE",
      description =
          "A file in Mooncake's format: JSON lines with timestamp (ms), input_length, output_length and hash_ids. Or one in Azure's.")
  Path trace = Path.of("");

  @Option(names = "--prefill", paramLabel = "N", description = "Prefill nodes. Default: 8.")
  int prefill = 8;

  @Option(names = "--decode", paramLabel = "N", description = "Decode nodes. Default: 8.")
  int decode = 8;

  @Option(
      names = "--cache-tokens",
      paramLabel = "N",
      description = "Tokens in each node's KV pool. Default: 1024000.")
  int cacheTokens = 1_024_000;

  @Option(
      names = "--speed",
      paramLabel = "F",
      description = "Makes requests come F times as fast. Default: 1.")
  double speed = 1;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Which rules, such as 'Baton|SGLang'. Default: all.")
  Pattern only = Pattern.compile("");

  @Override
  List<String> jvmOptions() {
    return Program.KERNELS;
  }

  @Override
  Report measure() throws IOException {
    ReplayBench.Setup setup = new ReplayBench.Setup(prefill, decode, cacheTokens, speed);
    return ReplayBench.run(trace, setup, only, BenchCommand::announce);
  }
}
