package dev.baton.protocol;

/**
 * How a boot's speculation has done.
 *
 * @param drafted guessed tokens that went into a pass
 * @param accepted those of them that each saved a step
 */
public record Drafts(long drafted, long accepted) {
  public static final Drafts NONE = new Drafts(0, 0);

  public Drafts plus(int moreDrafted, int moreAccepted) {
    return new Drafts(drafted + moreDrafted, accepted + moreAccepted);
  }
}
