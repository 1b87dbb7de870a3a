package dev.baton.protocol;

/** Why a token is the last of its sequence. */
public enum FinishReason {
  STOP,
  LENGTH
}
