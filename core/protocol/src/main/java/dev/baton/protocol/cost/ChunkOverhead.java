package dev.baton.protocol.cost;

/**
 * What a short chunk's attention takes beyond its tokens' share of a long chunk's. A GPU has to
 * split such a chunk's context, and then merge the parts.
 *
 * @param near by the chunk's tokens, at position {@link #NEAR}
 * @param far the same at {@code farPosition}
 */
public record ChunkOverhead(Curve near, Curve far, int farPosition) {
  public static final int NEAR = 1024;

  public static final ChunkOverhead NONE =
      new ChunkOverhead(Curve.line(1, 0), Curve.line(1, 0), 2 * NEAR);

  public ChunkOverhead {
    if (farPosition <= NEAR) {
      throw new IllegalArgumentException("farPosition must be above " + NEAR);
    }
  }

  /** It is nothing at position 0, and linear in the position on either side of {@link #NEAR}. */
  public double millis(int tokens, int position) {
    double atNear = near.millis(tokens);
    if (position <= NEAR) {
      return atNear * position / NEAR;
    }
    double growth = Math.max(0, far.millis(tokens) - atNear);
    return atNear + growth * (position - NEAR) / (farPosition - NEAR);
  }
}
