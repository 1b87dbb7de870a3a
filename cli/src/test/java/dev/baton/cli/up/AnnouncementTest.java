package dev.baton.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.cli.options.Secret;
import java.net.InetAddress;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnnouncementTest {
  private static final URI ROUTER = URI.create("http://127.0.0.1:8000");

  @Test
  void itNamesTheConsole() {
    assertThat(onLoopback(true)).contains("console is at http://127.0.0.1:8000/\n");
  }

  @Test
  void theCurlLineShowsTheHeaderOnlyIfAKeyIsNeeded() {
    assertThat(onLoopback(true)).contains("json' -H \"Authorization: Bearer $BATON_API_KEY\" -d");
    assertThat(onLoopback(false)).contains("json' -d").doesNotContain("export");
  }

  @Test
  void beyondLoopbackItShowsTheSecretsThatItMadeAndWarnsOfClearText() {
    InetAddress all = InetAddress.ofLiteral("0.0.0.0");

    assertThat(new Announcement(ROUTER, all, "m", true, Map.of(Secret.API_KEY, "abc")).text())
        .contains("every address", "in clear", "  export BATON_API_KEY=abc\n");
  }

  private static String onLoopback(boolean needsKey) {
    return new Announcement(ROUTER, InetAddress.getLoopbackAddress(), "m", needsKey, Map.of())
        .text();
  }
}
