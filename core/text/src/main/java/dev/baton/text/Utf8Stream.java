package dev.baton.text;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** Decodes bytes that arrive in pieces. What is not UTF-8 becomes U+FFFD. */
final class Utf8Stream {
  private final CharsetDecoder decoder =
      StandardCharsets.UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
  private ByteBuffer unfinished = ByteBuffer.allocate(0);

  /** The characters that these bytes complete. */
  String accept(byte[] bytes) {
    return decode(bytes, false);
  }

  String finish() {
    return decode(new byte[0], true);
  }

  private String decode(byte[] bytes, boolean last) {
    int size = unfinished.remaining() + bytes.length;
    unfinished = ByteBuffer.allocate(size).put(unfinished).put(bytes).flip();
    CharBuffer text = CharBuffer.allocate(size);
    decoder.decode(unfinished, text, last);
    return text.flip().toString();
  }
}
