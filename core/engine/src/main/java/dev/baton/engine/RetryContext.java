package dev.baton.engine;

import dev.baton.protocol.AttemptId;
import org.jspecify.annotations.Nullable;

/**
 * What earlier attempts mean for a job.
 *
 * @param suspect one was in a pass that failed, so this job shares no pass
 * @param yielded the attempt whose parked KV the job goes on from. The job takes over its blocks
 *     or, if it receives them from another node, is given room at once or refused.
 */
public record RetryContext(boolean suspect, @Nullable AttemptId yielded) {
  public static final RetryContext NONE = new RetryContext(false, null);
}
