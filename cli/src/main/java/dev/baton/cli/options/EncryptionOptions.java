package dev.baton.cli.options;

import dev.baton.protocol.trust.Encryption;
import picocli.CommandLine.Option;

/** A flag of every process that may talk to another host. */
public final class EncryptionOptions {
  @Option(
      names = "--encryption",
      paramLabel = "on|off",
      description =
          "TLS between routers and nodes beyond loopback, KV included. Turn it off on all of them if a service mesh does that. Default: on.")
  public Encryption encryption = Encryption.ON;
}
