package dev.baton.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A router's bounds on waiting and retrying. The router checks them and owns the defaults. */
final class QueueOptions {
  @Option(
      names = "--max-queued",
      paramLabel = "N",
      description = "Requests that may wait for room before the next gets 429. Default: 1024.")
  @Nullable Integer maxQueued;

  @Option(
      names = "--queue-timeout",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "How long a request may wait for room. Default: 30s.")
  @Nullable String queueTimeout;

  @Option(
      names = "--outage-timeout",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "How long a begun answer waits while no node is left. Default: 30s.")
  @Nullable String outageTimeout;

  @Option(
      names = "--max-attempts",
      paramLabel = "N",
      description = "Attempts that may fail in a row before their request does. Default: 4.")
  @Nullable Integer maxAttempts;

  @Option(
      names = "--breaker-pause",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "How long a node that keeps failing gets no requests. Default: 5s.")
  @Nullable String breakerPause;
}
