package dev.baton.cli.options;

import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Flags of nodes in any role. The nodes check them and own most of the defaults. */
public final class NodeOptions {
  @Mixin public DeviceOptions device = new DeviceOptions();

  @Mixin public SplitOptions stages = new SplitOptions();
  @Mixin public DrafterOptions drafter = new DrafterOptions();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description =
          "CPU threads of a node. Default: every core, which up and pair divide among their nodes.")
  public @Nullable Integer threads;

  @Option(
      names = "--gpu-memory-utilization",
      paramLabel = "F",
      description =
          "The part of a GPU's memory to fill, weights included, which up and pair divide among their nodes. Default: ${DEFAULT-VALUE}.")
  public double gpuMemoryUtilization = 0.9;

  @Option(
      names = "--kv-blocks",
      paramLabel = "N",
      description =
          "Blocks in a node's KV pool. Default: 1 GiB or one longest request on a CPU, and the rest of its share on a GPU.")
  @Nullable Integer kvBlocks;

  @Option(
      names = "--block-size",
      paramLabel = "N",
      description = "Tokens in a block: a power of two from 16 to 256. Default: 64.")
  @Nullable Integer blockSize;

  @Option(
      names = "--max-model-len",
      converter = Values.Tokens.class,
      paramLabel = "N",
      description =
          "Tokens in a prompt and its answer, such as 8192 or 8K. Default: the model's limit, or the pool's if that is less.")
  public @Nullable String maxModelLen;

  @Option(
      names = "--max-num-seqs",
      paramLabel = "N",
      description =
          "Requests in a batch. Default: 32 on a CPU; on a GPU 128 to 512, by its memory.")
  @Nullable Integer maxNumSeqs;

  @Option(
      names = "--max-num-batched-tokens",
      converter = Values.Tokens.class,
      paramLabel = "N",
      description =
          "The most tokens in a batch. The gap limit sizes steps within it. Default: 128 on a CPU, 4096 on a GPU.")
  @Nullable String maxNumBatchedTokens;

  @Option(
      names = "--provider",
      paramLabel = "ucx|nixl|socket",
      description = "What moves KV between nodes. Default: ucx.")
  @Nullable Provider provider;

  @Option(
      names = "--path",
      paramLabel = "mapped|direct|staged",
      description = "Forces a transfer path. Default: the fastest that works.")
  @Nullable TransferPath path;

  @Option(
      names = "--require-path",
      paramLabel = "mapped|direct",
      description = "Leaves a link unused rather than take a slower path. Default: none.")
  @Nullable TransferPath requirePath;

  @Option(
      names = "--transfer-signals",
      paramLabel = "N",
      description = "The most copies in flight on a device. Default: 256.")
  @Nullable Integer transferSignals;

  // Without a value of its own, the flag would invert BATON_CHECKSUMS=true.
  @Option(
      names = "--checksums",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "Checks every transferred block against its source. Slow. Default: off.")
  @Nullable Boolean checksums;

  @Option(
      names = "--lease-term",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "How long a prefill node keeps blocks for a silent decode node. Default: 10s.")
  @Nullable String leaseTerm;

  @Option(
      names = "--pass-timeout",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "A node whose forward pass takes longer is stuck. Default: 1m.")
  @Nullable String passTimeout;

  @Option(
      names = "--drain-timeout",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "How long a draining node may take to finish its requests. Default: 10m.")
  @Nullable String drainTimeout;
}
