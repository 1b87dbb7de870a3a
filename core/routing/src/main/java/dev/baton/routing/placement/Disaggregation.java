package dev.baton.routing.placement;

/** When a prompt is computed on a prefill node rather than on its decode node. */
public enum Disaggregation {
  /** Where that is predicted to cost less time, and a prefill node can be used. */
  AUTO,
  ALWAYS,
  NEVER
}
