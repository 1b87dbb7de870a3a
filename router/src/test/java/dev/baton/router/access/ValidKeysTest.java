package dev.baton.router.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.protocol.trust.Encryption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValidKeysTest {
  @TempDir private Path scratch;

  @Test
  void allSourcesCountAndTheFileIsFollowed() throws IOException {
    try (ValidKeys keys = new ValidKeys(withFile("\uFEFF# ours\r\n\r\n old \r\nk#1 # Bob\r\n"))) {
      assertThat(keys.now()).containsExactly("a", "b", "c", "old", "k#1");

      withFile("new");
      keys.reload();

      assertThat(keys.now()).containsExactly("a", "b", "c", "new");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# none", "Bearer hush", "hush,more", "\"hush\"", "operator"})
  void aBadFileStopsAStartButLeavesARunningRoutersKeys(String text) throws IOException {
    try (ValidKeys keys = new ValidKeys(withFile("old"))) {
      Secrets bad = withFile(text);
      keys.reload();

      assertThat(keys.now()).containsExactly("a", "b", "c", "old");
      assertThatIllegalArgumentException()
          .isThrownBy(bad::readApiKeys)
          .withMessageContaining("api-key")
          .withMessageNotContaining("hush");
    }
  }

  private Secrets withFile(String text) throws IOException {
    Path file = Files.writeString(scratch.resolve("keys"), text);
    return new Secrets("a", " b,\nc,a", file.toString(), "operator", "", Encryption.ON);
  }
}
