package dev.baton.protocol.trust;

/** The value of {@code --encryption}, which every router and node of a cluster must share. */
public enum Encryption {
  ON,
  /** For a service mesh, which then has to encrypt the traffic and to vouch for the nodes. */
  OFF
}
