package dev.baton.handoff.service;

/** Why a node's process should end. */
public enum Exit {
  /** Its drain is over, and nothing was cut short. */
  DRAINED,
  /** Its engine has failed or stays stuck, or its drain has reached the deadline. */
  FAILED
}
