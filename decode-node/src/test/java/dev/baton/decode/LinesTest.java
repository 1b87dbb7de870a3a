package dev.baton.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinesTest {
  @Test
  void linesAreTheSameWhereverTheStreamIsSplit() {
    byte[] text = "one\ntwö\nunfinished".getBytes(UTF_8);
    for (int split = 0; split <= text.length; split++) {
      Lines lines = new Lines();
      Stream<byte[]> chunks =
          Stream.of(Arrays.copyOf(text, split), Arrays.copyOfRange(text, split, text.length));

      assertThat(
              chunks
                  .flatMap(chunk -> lines.feed(chunk).stream())
                  .map(line -> new String(line, UTF_8)))
          .containsExactly("one", "twö");
    }
  }
}
