package dev.baton.engine.gpu;

/**
 * The fixed ranges of positions over which attention keeps a softmax of its own. A context can be
 * split at their bounds without changing a bit of the result. tiles.cu has the same rule.
 *
 * <p>Short segments let one token's attention fill the GPU, but a prompt pays for the end of each.
 * So they grow with the position: 256 keys each up to 1,024, then 512, and 1,024 from 2,048 on.
 * From 65,536 on there are 32 to each doubling.
 *
 * @param maxKeys a power of two
 */
record Segments(int maxKeys) {
  static final int SHORT = 256;
  static final int LONG = 1024;

  /** A window spans several, however far into the sequence it lies. */
  static Segments of(AttentionShape shape) {
    int window = shape.cache().window().orElse(Integer.MAX_VALUE);
    return new Segments(Math.max(SHORT, Integer.highestOneBit(window) / 2));
  }

  /** Where the one that holds this key ends. */
  int end(int key) {
    int power = Integer.highestOneBit(key | 2 * SHORT);
    int keys = Math.min(Math.max(power / 32, Math.min(power / 2, LONG)), maxKeys);
    return (key | (keys - 1)) + 1;
  }

  /** How many hold a key of [from, to). */
  int count(int from, int to) {
    int count = 0;
    for (int key = from; key < to; key = end(key)) {
      count++;
    }
    return count;
  }
}
