package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

/**
 * One try at one choice of a request. Nothing said about one attempt applies to another.
 *
 * @param choiceId made by the router, and unique across routers. It starts with the request's id,
 *     so that logs carry that.
 */
public record AttemptId(String choiceId, int number) {
  public AttemptId {
    requireNonNull(choiceId, "choiceId");
  }

  @Override
  public String toString() {
    return choiceId + "#" + number;
  }
}
