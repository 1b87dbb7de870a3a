package dev.baton.routing.placement;

/** Scores the nodes that are fit for an attempt, and picks. It runs under the router's lock. */
public interface Rule {
  Route pick(Shortlist shortlist);
}
