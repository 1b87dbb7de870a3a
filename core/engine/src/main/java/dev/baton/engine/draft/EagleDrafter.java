package dev.baton.engine.draft;

import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.model.HeadWeights;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Gatherers;

/**
 * Guesses with an EAGLE-3 head.
 *
 * <p>The head pairs each position's feature with the <em>next</em> token. Kept at the feature's
 * position, a block's last entry would depend on a token after the block, which those who share the
 * block need not share. So an entry lies at its token's position, and each block also has the
 * feature of its last computed position, for whichever token comes next. No feature comes before
 * the first token, so nothing attends to position 0.
 */
public final class EagleDrafter implements Drafter {
  private final HeadWeights weights;
  private final EagleHead head;

  /** It owns the weights and the head, and must be told of every pass of the model from now on. */
  public EagleDrafter(HeadWeights weights, EagleHead head) {
    this.weights = weights;
    this.head = head;
  }

  @Override
  public int[] draft(List<DraftRequest> requests) {
    requests.stream()
        .sorted(Comparator.comparingInt(DraftRequest::count).reversed())
        .gather(Gatherers.windowFixed(head.maxRows()))
        .forEach(this::guess);
    return requests.stream().mapToInt(DraftRequest::count).toArray();
  }

  /** The model's own features replace the entries that guesses were made from. */
  @Override
  public void follow(List<Progress> batch) {
    head.store(batch);
  }

  @Override
  public void warmUp() {
    head.warmUp();
  }

  @Override
  public List<KvRegion> regions() {
    return head.regions();
  }

  @Override
  public String fingerprint() {
    return "EAGLE-3 %s, %s, layers %s"
        .formatted(weights.digest(), weights.model().describeRope(), weights.config().taps());
  }

  @Override
  public void close() {
    try (weights) {
      head.close();
    }
  }

  /** The longest come first, so those that go on keep their rows. */
  private void guess(List<DraftRequest> requests) {
    for (int step = 0; step < requests.getFirst().count(); step++) {
      List<Slice> entries = new ArrayList<>();
      for (DraftRequest request : requests) {
        if (step < request.count()) {
          int at = request.length() + step;
          entries.add(
              new Slice(request.tokens(), at - 1, at, request.blocks(), request.draw(step)));
        }
      }
      int[] picks = head.predict(entries, step > 0);
      for (int row = 0; row < picks.length; row++) {
        Slice entry = entries.get(row);
        entry.tokens()[entry.to()] = weights.token(picks[row]);
      }
    }
  }
}
