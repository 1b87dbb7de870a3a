package dev.baton.text;

/** Counts characters in UTF-8 that may start or end inside one. */
public final class Characters {
  private Characters() {}

  public static int begunBy(byte[] bytes) {
    int count = 0;
    for (byte b : bytes) {
      boolean continuation = (b & 0xC0) == 0x80;
      count += continuation ? 0 : 1;
    }
    return count;
  }
}
