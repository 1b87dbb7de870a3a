package dev.baton.bench.sim;

/** What can be done to a cluster. Each seed draws some of the kinds, so that none hides another. */
enum Mishap {
  CRASH,
  FREEZE_WITHIN_LEASE,
  FREEZE_PAST_LEASE,
  DRAIN,
  CORDON,
  ROLE_ORDER,
  ROUTER_DEATH,
  CANCELLATION,
  POISON,
  HUNG_PASS,
  DELAY,
  DUPLICATE,
  LOSS,
  LATE_READ,
  HUNG_READ,
  BROKEN_READ
}
