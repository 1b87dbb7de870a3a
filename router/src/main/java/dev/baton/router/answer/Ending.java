package dev.baton.router.answer;

/** Why a choice ends, as its client is told. */
public enum Ending {
  STOP,
  LENGTH,
  TOOL_CALLS
}
