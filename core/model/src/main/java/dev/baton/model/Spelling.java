package dev.baton.model;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** How tokenizer.json writes a token's bytes as a string. */
enum Spelling {
  /** One printable character for each byte, as in GPT-2, Llama 3 and Qwen. */
  BYTE_LEVEL,
  /** Text with U+2581 for a space, and {@code <0xAB>} for a lone byte, as in Llama 2. */
  METASPACE;

  private static final Pattern LONE_BYTE = Pattern.compile("<0x\\p{XDigit}{2}>");
  private static final int[] BYTE_OF_CHARACTER = byteLevelAlphabet();

  byte[] bytes(String token) {
    if (this == METASPACE) {
      return LONE_BYTE.matcher(token).matches()
          ? HexFormat.of().parseHex(token, 3, 5)
          : token.replace('▁', ' ').getBytes(StandardCharsets.UTF_8);
    }
    byte[] bytes = new byte[token.length()];
    for (int i = 0; i < bytes.length; i++) {
      char character = token.charAt(i);
      if (character >= BYTE_OF_CHARACTER.length || BYTE_OF_CHARACTER[character] < 0) {
        return token.getBytes(StandardCharsets.UTF_8); // An added token, written as plain text.
      }
      bytes[i] = (byte) BYTE_OF_CHARACTER[character];
    }
    return bytes;
  }

  /** Printable Latin-1 stands for itself; the other bytes take the code points from 256 up. */
  private static int[] byteLevelAlphabet() {
    int[] alphabet = new int[512];
    Arrays.fill(alphabet, -1);
    int next = 256;
    for (int value = 0; value < 256; value++) {
      boolean printable = (value > 0x20 && value < 0x7f) || (value > 0xa0 && value != 0xad);
      alphabet[printable ? value : next++] = value;
    }
    return alphabet;
  }
}
