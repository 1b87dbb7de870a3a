package dev.baton.bench.sim;

import dev.baton.bench.sim.node.DigestModel;
import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.draft.Drafter;
import java.util.List;

/** A drafter that works the simulated model's tokens out, and spoils one in four. */
final class Guesser implements Drafter {
  @Override
  public int[] draft(List<DraftRequest> requests) {
    requests.forEach(Guesser::guess);
    return requests.stream().mapToInt(DraftRequest::count).toArray();
  }

  private static void guess(DraftRequest request) {
    for (int i = 0; i < request.count(); i++) {
      long digest =
          DigestModel.extend(DigestModel.EMPTY, request.tokens(), 0, request.length() + i);
      int right = DigestModel.nextToken(digest, request.draw(i), Scenario.VOCABULARY);
      request.tokens()[request.length() + i] = digest % 4 == 0 ? right ^ 1 : right;
    }
  }
}
