package dev.baton.bench.plan;

import dev.baton.device.DeviceKind;
import java.time.Duration;

/** The time from a request's arrival until a node's scheduler can put it in a pass. */
final class IntakeTime {
  // A router's own metrics on an H200's host, for prompts of token ids.
  private static final Duration PARSING = Duration.ofMillis(1);
  private static final Duration PARSING_A_TOKEN = Duration.ofNanos(400);
  private static final Duration PLACING = Duration.ofNanos(600_000);

  /**
   * The router and then the node each read the prompt as JSON. The node's time is assumed equal.
   */
  private static final int READERS = 2;

  /**
   * A pass with a chunk is chosen so long before it runs, since the host takes that to launch it.
   */
  private static final Duration GPU_LAUNCH = Duration.ofNanos(2_200_000);

  private IntakeTime() {}

  static Duration of(DeviceKind device, int promptTokens) {
    return PARSING
        .plus(PARSING_A_TOKEN.multipliedBy(promptTokens))
        .multipliedBy(READERS)
        .plus(PLACING)
        .plus(device == DeviceKind.CPU ? Duration.ZERO : GPU_LAUNCH);
  }
}
