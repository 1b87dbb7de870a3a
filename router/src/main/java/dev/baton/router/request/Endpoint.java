package dev.baton.router.request;

/** The two routes that generate text. */
public enum Endpoint {
  CHAT,
  COMPLETIONS
}
