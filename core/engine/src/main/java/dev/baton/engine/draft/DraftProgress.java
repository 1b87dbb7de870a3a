package dev.baton.engine.draft;

/** How far a drafter that may lag behind the model has come in one sequence. */
public final class DraftProgress {
  private int prepared;

  /** Positions [0, prepared) have the drafter's state. */
  public int prepared() {
    return prepared;
  }

  public void moveTo(int position) {
    prepared = position;
  }
}
