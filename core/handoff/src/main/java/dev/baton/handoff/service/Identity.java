package dev.baton.handoff.service;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.Role;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What never changes within one boot of a node. The fields mean what they do in its status.
 *
 * @param pinnedRole null if the role is left to the cluster; the node then starts as a decode node
 * @param calendarOffset what makes a time of day of a reading of the node's clock
 */
public record Identity(
    String id,
    @Nullable Role pinnedRole,
    long pid,
    String device,
    Fingerprint fingerprint,
    @Nullable ModelIdentity model,
    @Nullable String hardware,
    Duration calendarOffset) {

  /** Of a node whose model comes from no folder. */
  public Identity(
      String id, @Nullable Role pinnedRole, long pid, String device, Fingerprint fingerprint) {
    this(id, pinnedRole, pid, device, fingerprint, null, null, Duration.ZERO);
  }
}
