package dev.baton.cli.up;

import dev.baton.cli.options.EncryptionOptions;
import dev.baton.cli.process.Program;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Flags for how other hosts reach the KV of a pair's nodes. */
final class PairLinks {
  @Option(
      names = "--prefill-kv-port",
      paramLabel = "N",
      description = "The prefill node's --kv-port. Default: free ones.")
  int prefillKvPort;

  @Option(
      names = "--decode-kv-port",
      paramLabel = "N",
      description = "The decode node's --kv-port. Default: free ones.")
  int decodeKvPort;

  @Mixin EncryptionOptions tls = new EncryptionOptions();

  void applyTo(LocalNodes nodes) {
    nodes.customize((program, properties) ->
        properties
            .with("kv-port", program == Program.PREFILL ? prefillKvPort : decodeKvPort)
            .with("encryption", tls.encryption));
  }
}
