package dev.baton.bench.sim;

import dev.baton.bench.sim.node.DigestModel;
import dev.baton.engine.draft.Drafter;
import dev.baton.engine.draft.Wish;
import java.util.List;

/** A drafter that works the simulated model's tokens out, and spoils one in four. */
final class Guesser implements Drafter {
  @Override
  public int[] draft(List<Wish> wishes) {
    wishes.forEach(Guesser::guess);
    return wishes.stream().mapToInt(Wish::count).toArray();
  }

  private static void guess(Wish wish) {
    for (int i = 0; i < wish.count(); i++) {
      long digest = DigestModel.extend(DigestModel.EMPTY, wish.tokens(), 0, wish.length() + i);
      int right = DigestModel.nextToken(digest, wish.draw(i), Scenario.VOCABULARY);
      wish.tokens()[wish.length() + i] = digest % 4 == 0 ? right ^ 1 : right;
    }
  }
}
