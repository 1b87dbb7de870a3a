package dev.baton.node.join;

/** What has come of a node's last join at one router. */
sealed interface Standing {
  record Joined(String pool) implements Standing {}

  /** A setting of the node or of the router must change. */
  record Refused(String reason) implements Standing {}

  /** No router has answered, which is usual while one starts. */
  record Unreached(String reason) implements Standing {}
}
