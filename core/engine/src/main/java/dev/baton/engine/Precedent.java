package dev.baton.engine;

import dev.baton.protocol.AttemptId;
import org.jspecify.annotations.Nullable;

/**
 * What earlier attempts mean for a job.
 *
 * @param suspect one was in a pass that failed, so this job shares no pass
 * @param yielded the attempt that this engine has parked, whose blocks the job takes over
 */
public record Precedent(boolean suspect, @Nullable AttemptId yielded) {
  public static final Precedent NONE = new Precedent(false, null);
}
