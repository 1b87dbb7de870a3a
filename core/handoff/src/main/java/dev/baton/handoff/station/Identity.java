package dev.baton.handoff.station;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Role;

/** What never changes within one boot of a node. The fields mean what they do in its status. */
public record Identity(String id, Role role, long pid, String device, Fingerprint fingerprint) {}
