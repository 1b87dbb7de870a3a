package dev.baton.handoff.service;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.Role;
import org.jspecify.annotations.Nullable;

/** What never changes within one boot of a node. The fields mean what they do in its status. */
public record Identity(
    String id,
    Role role,
    long pid,
    String device,
    Fingerprint fingerprint,
    @Nullable ModelIdentity model) {

  /** Of a node whose model comes from no folder. */
  public Identity(String id, Role role, long pid, String device, Fingerprint fingerprint) {
    this(id, role, pid, device, fingerprint, null);
  }
}
