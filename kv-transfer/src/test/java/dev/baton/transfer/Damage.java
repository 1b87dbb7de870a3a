package dev.baton.transfer;

import java.util.Arrays;
import java.util.Random;

/** Seeded damage to a valid message. */
public final class Damage {
  private static final byte[] EXTREMES = {0, 1, -1, Byte.MAX_VALUE, Byte.MIN_VALUE};

  private Damage() {}

  /** A copy with a few bytes changed, and at times cut short. */
  public static byte[] to(byte[] valid, Random random) {
    byte[] bytes = valid.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean()
              ? EXTREMES[random.nextInt(EXTREMES.length)]
              : (byte) random.nextInt();
    }
    return random.nextInt(8) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
