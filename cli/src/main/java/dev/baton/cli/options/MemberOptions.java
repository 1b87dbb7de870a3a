package dev.baton.cli.options;

import dev.baton.protocol.trust.Encryption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Flags of every process that may talk to a cluster's others on another host. */
public final class MemberOptions {
  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "Where to listen. A node gives it to its peers, so only a router takes a wildcard. Default: ${DEFAULT-VALUE}.")
  public String host = "127.0.0.1";

  @Option(
      names = "--cluster-token",
      paramLabel = "TOKEN",
      description =
          "The secret that routers and nodes share. Default, on loopback only: this user's own.")
  public @Nullable String clusterToken;

  @Option(
      names = "--encryption",
      paramLabel = "on|off",
      description =
          "TLS between routers and nodes beyond loopback, KV included. Turn it off on all of them if a service mesh does that. Default: on.")
  public Encryption encryption = Encryption.ON;
}
